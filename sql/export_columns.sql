\pset format unaligned
\pset tuples_only on

-- Names choose the family and qualifier.  The key is a cell only if selected again.
SELECT family, region, first_key, last_key, rows, cells, deletes, min_ts, max_ts, raw_bytes, closed_by,
       path ~ '^/.*/columns/[dx]/[0-9a-f]{32}$'
FROM hfile_export('columns', $$
    SELECT id, 'z' AS "x:a:b", id, true AS amtusd, 1.50 AS amt, '' AS "Amt", 'e' AS "x:", 's' AS "*"
    FROM generate_series(2, 1, -1) AS id $$, '{"family": "d", "timestamp": 5}');
SELECT * FROM stored('columns');

-- A NULL deletes its column, unless skipped.  A row of NULLs is counted.
CREATE VIEW with_nulls (k, "f:a", "f:b") AS VALUES ('r1', NULL, ''), ('r2', NULL, NULL);
SELECT cells, deletes FROM hfile_export('nulls', 'TABLE with_nulls', '{"timestamp": 5}');
SELECT * FROM stored('nulls');
SELECT cells, deletes
FROM hfile_export('nulls-skip', 'TABLE with_nulls', '{"timestamp": 5, "nulls": "skip"}');
SELECT * FROM stored('nulls-skip');
SELECT name, rows_put, rows_deleted, rows_empty FROM hfile_list() WHERE name LIKE 'nulls%';

-- A replaced row is cleared in every named family, after a newer empty qualifier.
SELECT sum(deletes) FROM hfile_export('replace', $$
    SELECT *, nullif(k, 'r2') AS "g:" FROM with_nulls $$,
    '{"timestamp": 5, "replace_rows": true, "families": {"h": {}}}');
SELECT * FROM stored('replace');

-- Versions of a replaced row do not hide each other, and a deleted row needs one marker.
SELECT cells FROM hfile_export('replace-versions', $$
    SELECT * FROM (VALUES ('r', 'new', 7, false), ('r', 'old', 6, false), ('s', 'x', 7, true))
        AS v (k, "f:q", ":timestamp", ":delete") $$, '{"replace_rows": true}');
SELECT * FROM stored('replace-versions');

-- A NULL in a later version hides the earlier value.  In the first it needs no marker.
SELECT cells FROM hfile_export('replace-null-versions', $$
    SELECT * FROM (VALUES ('r', 'old', NULL, 5), ('r', NULL, 'new', 7), ('s', NULL, 'x', 7))
        AS v (k, "f:a", "f:b", ":timestamp") $$, '{"replace_rows": true}');
SELECT * FROM stored('replace-null-versions');

-- ":delete" reaches the families of the columns and of the option.
SELECT sum(cells) FROM hfile_export('delete', $$
    SELECT k, 'v' AS "f:q", gone AS ":DELETE"
    FROM (VALUES ('r1', true), ('r2', false), ('r3', NULL)) AS v (k, gone) $$,
    '{"timestamp": 5, "family": "unused", "families": {"g": {}}}');
SELECT * FROM stored('delete');
SELECT rows_put, rows_deleted FROM hfile_list() WHERE name = 'delete';
SELECT family, deletes FROM hfile_export('delete-only', $$ SELECT 'r', true AS ":delete" $$,
    '{"family": "d"}');

-- Rows carry their own timestamps and times to live.
SELECT min_ts, max_ts FROM hfile_export('times', $$
    SELECT * FROM (VALUES
        ('r1', 'v', timestamptz '2024-01-02 03:04:05.0019+00', interval '1 year 1 mon 1 day 1 ms'),
        ('r2', 'v', NULL, NULL),
        ('r3', NULL, NULL, '1 s')) AS v (k, "f:q", ":timestamp", ":ttl") $$,
    '{"timestamp": "2020-01-01 00:00+00", "ttl": "1 hour"}');
SELECT hfile_escape(key), ts, kind, extract(epoch FROM ttl) FROM hfile_scan('times');
SELECT min_ts FROM hfile_export('times-numeric', $$
    SELECT 'r', 'v' AS "f:q", 1704164645000.9 AS ":timestamp" $$);
SELECT min_ts FROM hfile_export('times-unchecked', $$
    SELECT 'r', 'v' AS "f:q", 1704164645 AS ":timestamp" $$, '{"check_timestamps": false}');

-- The default timestamp is the time of the call, and never repeats.
SELECT abs(a.min_ts - extract(epoch FROM now()) * 1000) < 600000, b.min_ts > a.min_ts
FROM hfile_export('clock-1', 'SELECT 1, 1 AS "f:q"') AS a,
     hfile_export('clock-2', 'SELECT 1, 1 AS "f:q"', jsonb_build_object('family', a.family)) AS b;

-- An object's keys are qualifiers, in byte order among the other columns.
SELECT cells FROM hfile_export('objects', $$
    SELECT k, 'fixed' AS "f:b", o::jsonb AS "f:*" FROM (VALUES
        ('r1', '{"c": "te\"xt", "aa": [1, "x"], "": 1.50, "é": true, "n": null, "o": {"a": null}}'),
        ('r2', '{}'), ('r3', NULL), ('r4', 'null')) AS v (k, o) $$, '{"timestamp": 5}');
SELECT * FROM stored('objects');

-- Rows that share a key are merged, and exact repeats are counted.
SELECT rows, cells FROM hfile_export('shared-key', $$
    SELECT * FROM (VALUES ('r', 'a', NULL), ('s', 'a', NULL), ('r', NULL, 'b'), ('r', 'a', 'b'))
        AS v (k, "f:a", "f:b") $$, '{"timestamp": 5, "nulls": "skip"}');
SELECT * FROM stored('shared-key');
SELECT repeats FROM hfile_list() WHERE name = 'shared-key';

-- Key and values have formats of their own.
SELECT cells FROM hfile_export('binary', 'SELECT 1::int8, 2 AS "f:q"', '{"timestamp": 5, "format": "binary"}');
SELECT * FROM stored('binary');
SELECT cells FROM hfile_export('binary-key', 'SELECT 1::int8, 2 AS "f:q"', '{"timestamp": 5, "key_format": "binary"}');
SELECT * FROM stored('binary-key');

-- Parameters keep their types, an untyped one takes the type it meets, and text stays text.
SELECT cells FROM hfile_export('params', $$
    SELECT $1, $2 + 1 AS "f:a", date '2024-01-02' > $3 AS "f:b", $4::int AS "f:c" $$,
    '{"timestamp": 5}', $$'); DROP TABLE t; --$$, 41, '2024-01-01', NULL);
SELECT * FROM stored('params');
SELECT cells FROM hfile_export('params-array', 'SELECT $1, $2 AS "f:q"', '{"timestamp": 5}',
    VARIADIC ARRAY[7, 8]);
SELECT * FROM stored('params-array');

-- Columns read as they are need no alias.
SELECT cells FROM hfile_export('no-alias', $$
    SELECT lower('K'), x::text, y COLLATE "C", z[1], (w).k FROM (
        SELECT 1 AS x, 'y' AS y, ARRAY[2] AS z, w FROM with_nulls AS w LIMIT 1) AS s;
    $$, '{"family": "f", "timestamp": 5}');
SELECT * FROM stored('no-alias');

-- No rows is a success.
SELECT count(*) FROM hfile_export('nothing', 'SELECT 1, 1 AS "f:q" WHERE false');
SELECT rows_put, cells, files, bytes FROM hfile_list() WHERE name = 'nothing';

-- A parallel plan, and an export inside the query of another.
CREATE TABLE parallel_source AS SELECT g AS k, g * 2 AS "f:q" FROM generate_series(1, 20000) AS g;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET hfile_export.work_mem = '256kB';
SELECT rows FROM hfile_export('parallel', 'TABLE parallel_source');
SELECT rows FROM hfile_export('parallel-sorted',
    'SELECT * FROM parallel_source ORDER BY k::text COLLATE "C"', '{"presorted": true}');
SELECT sum(hfile_escape(value)::int) FROM hfile_scan('parallel');
SELECT cells FROM hfile_export('outer', $$
    SELECT family, rows AS "f:rows" FROM hfile_export('inner', 'TABLE parallel_source') $$,
    '{"timestamp": 5}');
SELECT * FROM stored('outer');
