\pset format unaligned
\pset tuples_only on
CREATE TABLE error_source (k text, v text);

-- Anything but one SELECT that only reads.
SELECT export_failure(query) FROM unnest(ARRAY[
    NULL, '', 'SELECT 1, 1 AS "f:q"; SELECT 2', 'SELEC 1', 'SELECT k FROM missing',
    'DELETE FROM error_source RETURNING *', 'SHOW work_mem', 'SELECT 1 AS k INTO created',
    'WITH d AS (DELETE FROM error_source RETURNING *) TABLE d',
    'SELECT k, v AS "f:v" FROM error_source FOR UPDATE', 'SELECT $1, 1 AS "f:q"']) AS query;
SELECT failure($$ SELECT hfile_export(NULL, 'SELECT 1') $$);
SELECT failure($$ SELECT hfile_export('refused', 'SELECT 1', '{}', VARIADIC NULL::int[]) $$);

-- Columns.
SELECT export_failure(query, '{"family": "d"}') FROM unnest(ARRAY[
    'SELECT', 'SELECT 1', 'SELECT 1, 2', 'SELECT 1, upper(v) FROM error_source',
    'SELECT 1, count(*)::text UNION SELECT 2, v AS v FROM error_source',
    'SELECT * FROM (SELECT 1, 2) AS s', 'SELECT 1, 2 AS a, 3 AS a', 'SELECT 1, 2 AS a, 3 AS "d:a"',
    'SELECT 1, 2 AS ":timestmp"', 'SELECT 1, 2 AS a, 3 AS ":timestamp", 4 AS ":Timestamp"',
    'SELECT 1, 2 AS a, localtimestamp AS ":timestamp"', 'SELECT 1, 2 AS a, 60 AS ":ttl"',
    'SELECT 1, 2 AS a, 1 AS ":delete"', $$SELECT 1, json '{}' AS "d:*"$$,
    $$SELECT 1, jsonb '[]' AS "d:*"$$, $$SELECT 1, jsonb '{}' AS "d:*", jsonb '{}' AS "d:*"$$,
    'SELECT 1, 2 AS ' || repeat('q', 63)]) AS query;
SET client_min_messages = warning;
SELECT export_failure('SELECT 1, 2 AS ' || repeat('é', 32), '{"family": "d"}');
RESET client_min_messages;
SELECT cells FROM hfile_export('long-name', 'SELECT 1, 2 AS ' || repeat('é', 31), '{"family": "d"}');
SELECT export_failure('SELECT 1, 2 AS total');
SELECT export_failure('SELECT 1, true AS ":delete"');

-- Families.
SELECT export_failure('SELECT 1, 2 AS q', jsonb_build_object('family', family))
FROM unnest(ARRAY['', '.x', '..', 'a:b', 'a/b', 'a\b', E'a\n', 'recovered.edits', '_manifest.json',
                  '_loaded', repeat('f', 128)]) AS family;
SELECT export_failure('SELECT 1, 2 AS "../x:q"');
SELECT export_failure('SELECT 1, ' || string_agg(format('1 AS "f%s:"', i), ', '))
FROM generate_series(1, 257) AS i;

-- Keys.
SELECT export_failure(format($$ SELECT unnest(ARRAY['a', 'b', %L, 'c']), 1 AS "f:q" $$, key))
FROM unnest(ARRAY[NULL, '', repeat('k', 32768)]) AS key;
SELECT length(first_key) FROM hfile_export('long-key', $$ SELECT repeat('k', 32767), 1 AS "f:q" $$);
SELECT export_failure('SELECT i, 1 AS "f:q" FROM generate_series(1, 12) AS i', '{"presorted": true}');

-- Cells: this one takes 20 bytes beside its row, family, qualifier and value.
SELECT export_failure($$ SELECT 'r', 'secret' AS "f:q" $$, '{"max_cell_size": 28}');
SELECT export_failure($$ SELECT 'r', jsonb '{"q": "secret"}' AS "f:*" $$, '{"max_cell_size": 28}');
SELECT raw_bytes FROM hfile_export('cell-size', $$ SELECT 'r', 'secret' AS "f:q" $$, '{"max_cell_size": 29}');

-- It is the text of a number that counts.
SELECT export_failure($$ SELECT 'r', 100000 AS "f:q" $$, '{"max_cell_size": 28}');
SELECT raw_bytes FROM hfile_export('number-size', $$ SELECT 'r', -1::bigint AS "f:q" $$, '{"max_cell_size": 25}');

-- Conflicts.
SELECT export_failure(query, '{"timestamp": 5}') FROM unnest(ARRAY[
    $$ SELECT 'r', unnest(ARRAY['secret', 'secret', 'other']) AS "f:q" $$,
    $$ SELECT 'r', 'v' AS "f:q", unnest(ARRAY[interval '1 day', NULL]) AS ":ttl" $$,
    $$ SELECT 'r', unnest(ARRAY['secret', NULL]) AS "f:q" $$,
    $$ SELECT 'r', 'v' AS "f:q", unnest(ARRAY[false, true]) AS ":delete" $$,
    $$ SELECT 'r', 'v' AS "f:q", jsonb '{"q": "w"}' AS "f:*" $$]) AS query;

-- Timestamps and times to live.
SELECT export_failure(format('SELECT 1, 1 AS "f:q", %s AS ":timestamp"', ts))
FROM unnest(ARRAY['1704164645', '1704164645000000', '-1', '9223372036854775807',
                  $$timestamptz 'infinity'$$, $$timestamptz '1969-12-31 23:59:59.9995+00'$$]) AS ts;
SELECT export_failure($$ SELECT 1, 1 AS "f:q", interval '-1 day' AS ":ttl" $$);
SELECT export_failure('SELECT 1, 1 AS "f:q"',
    '{"ttl": "1 s", "timestamp": 9223372036854775806, "check_timestamps": false}');
SELECT export_failure('SELECT 1, 1 AS "f:q"', '{"timestamp": 0, "replace_rows": true}');

-- An error in a value says where it is.
SELECT hfile_export('refused', $$ SELECT 1, unnest(ARRAY[1, 'NaN'::numeric]) AS "f:q" $$, '{"format": "binary"}');

SELECT count(*) FROM hfile_list() WHERE name = 'refused';
