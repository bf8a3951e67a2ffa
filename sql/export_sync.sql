\pset format unaligned
\pset tuples_only on

CREATE TABLE synced (k text, "a:x" text, "b:y" text, "c:*" jsonb);
CREATE FUNCTION run_sync(ts int, options jsonb DEFAULT '{}', query text DEFAULT 'TABLE synced')
RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    r hfile_run := hfile_sync('synced', query, jsonb_build_object('timestamp', ts) || options);
BEGIN
    RETURN NEXT format('run %s%s: %s rows, %s unchanged, %s put, %s empty, %s deleted; %s cells in %s files',
        r.run, CASE WHEN r.is_full THEN ' (full)' END, r.rows, r.rows_unchanged, r.rows_put,
        r.rows_empty, r.rows_deleted, r.cells, r.files);
    RETURN QUERY SELECT concat_ws(' ', cell, kind, nullif(value, '')) FROM stored('synced/' || lpad(r.run::text, 6, '0'));
END $$;

-- The first run replaces every row in every family.
INSERT INTO synced VALUES ('r1', '1', '1', '{"j": 1}'), ('r2', '2', NULL, NULL), ('r3', NULL, NULL, NULL);
SELECT run_sync(10);

-- Nothing has changed, whatever the order of the columns and the storage options.
SELECT run_sync(20, '{"compression": "lz4"}', 'SELECT k, "c:*", "b:y", "a:x" FROM synced');

-- A change to one family writes nothing in the others.
UPDATE synced SET "c:*" = '{"l": 1}' WHERE k = 'r1';
UPDATE synced SET "a:x" = NULL WHERE k = 'r2';
SELECT run_sync(30);

-- Bytes that move between qualifier and value are a change, as is an empty value.
UPDATE synced SET "c:*" = '{"l1": ""}' WHERE k = 'r1';
UPDATE synced SET "b:y" = '' WHERE k = 'r3';
SELECT run_sync(40);

-- A vanished row is deleted where it had cells, and a run that rolls back leaves no trace.
DELETE FROM synced WHERE k = 'r3';
BEGIN;
SELECT run_sync(50);
ROLLBACK;
SELECT run_sync(50);

-- A dropped family is deleted.  A full run writes every row again.
SELECT run_sync(60, '{}', 'SELECT k, "a:x", "b:y" FROM synced');
SELECT run_sync(70, '{"full": true}', 'SELECT k, "a:x" FROM synced WHERE k = ''r1''');

-- Refusals.
SELECT failure(format('SELECT run_sync(%s)', arguments)) FROM unnest(ARRAY[
    '70', $$80, '{}', 'SELECT * FROM synced WHERE false'$$, $$80, '{"ttl": "1 day"}'$$,
    $$80, '{"max_deleted": 50}'$$, $$80, '{}', 'SELECT *, 1 AS ":timestamp" FROM synced'$$,
    $$80, '{}', 'SELECT *, false AS ":delete" FROM synced'$$]) AS arguments;

-- A series can be emptied on purpose, and filled again.
SELECT run_sync(80, '{"max_deleted": 1}', 'SELECT * FROM synced WHERE false');
SELECT run_sync(90, '{"presorted": true}', 'SELECT k, "a:x" FROM synced ORDER BY k');

-- The default timestamp passes that of the last run, even one in the future.
SELECT ts FROM hfile_sync('ahead', 'SELECT 1, $1 AS "f:q"', '{"timestamp": "2999-01-01 00:00+00"}', 1);
SELECT ts, rows_put FROM hfile_sync('ahead', 'SELECT 1, $1 AS "f:q"', '{}', 2);

-- It does not drag other exports along.
SELECT min_ts < 32472144000000 FROM hfile_export('behind', 'SELECT 1, 1 AS "f:q"');

-- A row that is larger than memory, and than the hash's buffer, is compared whole.
SET hfile_export.work_mem = '256kB';
CREATE FUNCTION sync_wide(changed int) RETURNS hfile_run
RETURN hfile_sync('wide', $$
    SELECT 'r', jsonb_build_object(i, i = $1) AS "f:*" FROM generate_series(1, 20000) AS i $$, '{}', changed);
SELECT rows_put, cells FROM sync_wide(0);
SELECT rows_put, cells FROM sync_wide(0);
SELECT rows_put, cells FROM sync_wide(9999);

-- Rows that lose all their values leave HBase too, so they count toward max_deleted.
SELECT rows_put FROM hfile_sync('nulled', 'SELECT generate_series(1, 4), 1 AS "f:q"', '{"presorted": true}');
SELECT failure($$ SELECT hfile_sync('nulled', 'SELECT generate_series(1, 4), NULL AS "f:q"') $$);

-- A family that is new to the series is cleared also where a row has nothing in it.
SELECT rows_put, cells FROM hfile_sync('nulled', 'SELECT generate_series(1, 4), 1 AS "f:q", NULL AS "g:q"');

-- Beside an empty qualifier a NULL keeps its marker, and differs from an empty value.
SELECT cells FROM hfile_sync('beside', $$ SELECT 'r', 1 AS "f:", '' AS "f:q" $$, '{"timestamp": 10}');
SELECT cells FROM hfile_sync('beside', $$ SELECT 'r', 1 AS "f:", NULL AS "f:q" $$, '{"timestamp": 20}');
SELECT * FROM stored('beside/000002');
SELECT failure($$ SELECT hfile_sync('beside', 'SELECT ''r'', jsonb ''{"": 2}'' AS "f:*"') $$);
