\set SHOW_CONTEXT never
CREATE FUNCTION pg_temp.export(name text, value text) RETURNS bigint
RETURN (SELECT sum(cells) FROM hfile_export(name, 'SELECT ''k'', $1 AS "d:q"', '{"overwrite": true}', value));

-- A transaction reads its own export before anyone else can, and may still take it back.
BEGIN;
SELECT pg_temp.export('sessions/own', 'staged');
SELECT hfile_escape(value) FROM hfile_scan('sessions/own');
SELECT hfile_escape(value) FROM hfile_get('sessions/own', 'k');
SELECT cells, (SELECT count(*) FROM hfile_scan(path)) FROM hfile_files('sessions/own');
SELECT * FROM hfile_verify('sessions/own');
ROLLBACK;
SELECT * FROM hfile_scan('sessions/own');

-- One call site follows its name through an overwrite, the rollback of that, and a removal.
SELECT pg_temp.export('sessions/own', 'old');
BEGIN;
DECLARE gets NO SCROLL CURSOR FOR
    SELECT (SELECT hfile_escape(value) FROM hfile_get('sessions/own', k))
    FROM unnest(array_fill('k'::text, '{9}')) AS k;
FETCH gets;
SAVEPOINT before;
SELECT pg_temp.export('sessions/own', 'new');
FETCH gets;
ROLLBACK TO before;
FETCH gets;
SELECT hfile_remove('sessions/own');
FETCH gets;
ROLLBACK;

-- A cursor goes on, with its helper threads, after the savepoint that it started in is gone.
SELECT cells FROM hfile_export('sessions/long', $$
    SELECT 100000 + i, md5(i::text) AS "d:q" FROM generate_series(1, 50000) AS i $$);
BEGIN;
DECLARE cells NO SCROLL CURSOR FOR SELECT hfile_escape(key) FROM hfile_scan('sessions/long');
SAVEPOINT before;
MOVE 20000 IN cells;
ROLLBACK TO before;
MOVE 29998 IN cells;
FETCH ALL cells;
DECLARE held CURSOR WITH HOLD FOR SELECT hfile_escape(key) FROM hfile_scan('sessions/long', '149999');
FETCH held;
COMMIT;
FETCH ALL held;
CLOSE held;

-- The readers are closed to PUBLIC, and the documented GRANT opens them.
CREATE ROLE regress_reader;
CREATE ROLE regress_stranger;
SET ROLE regress_reader;
SELECT * FROM hfile_scan('sessions/own');
SELECT * FROM hfile_scan('sessions/own', 'k'::bytea);
SELECT * FROM hfile_scan_cells('sessions/own', 'k', NULL);
SELECT * FROM hfile_scan_cells('sessions/own', 'k'::bytea, NULL);
SELECT * FROM hfile_get('sessions/own', 'k');
SELECT * FROM hfile_get('sessions/own', 'k'::bytea);
SELECT * FROM hfile_files('sessions/own');
SELECT * FROM hfile_verify('sessions/own');
RESET ROLE;
GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO regress_reader, regress_stranger;

-- hfile_scan streams: the function makes no more rows than LIMIT takes, for either type of key.
CREATE FUNCTION pg_temp.rows_made(query text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    RETURN trim_scale(jsonb_path_query_first(
        plan, 'strict $.** ? (@."Node Type" == "ProjectSet")."Actual Rows"')::numeric);
END $$;
SELECT pg_temp.rows_made($$SELECT * FROM hfile_scan('sessions/long') LIMIT 3$$);
SET ROLE regress_reader;
SELECT cells FROM hfile_export('sessions/reader', $$SELECT generate_series(1, 9), 'v' AS "d:q"$$);
SELECT pg_temp.rows_made($$SELECT * FROM hfile_scan('sessions/reader', '2') LIMIT 3$$),
       pg_temp.rows_made($$SELECT * FROM hfile_scan('sessions/reader', '2'::bytea) LIMIT 3$$);
SELECT (SELECT count(*) FROM hfile_get('sessions/reader', '1')) AS got,
       (SELECT count(*) FROM hfile_files('sessions/reader')) AS files,
       (SELECT count(*) FROM hfile_verify('sessions/reader')) AS problems;

-- Another role reads nothing of it, nor of a folder that is no export.
SET ROLE regress_stranger;
SELECT * FROM hfile_scan('sessions/reader');
SELECT * FROM hfile_scan('sessions/reader/d');
SELECT * FROM hfile_get('sessions/reader', '1');
SELECT * FROM hfile_files('sessions/reader');
SELECT * FROM hfile_verify('sessions/reader');
SELECT * FROM hfile_scan('sessions');
RESET ROLE;

-- Nor does it through a call site that has the export open.
BEGIN;
SET ROLE regress_reader;
DECLARE gets NO SCROLL CURSOR FOR
    SELECT (SELECT hfile_escape(key) FROM hfile_get('sessions/reader', i::text))
    FROM generate_series(1, 9) AS i;
FETCH gets;
SET ROLE regress_stranger;
FETCH gets;
ROLLBACK;

SELECT hfile_remove('sessions/reader');
DROP OWNED BY regress_reader, regress_stranger;
DROP ROLE regress_reader, regress_stranger;
