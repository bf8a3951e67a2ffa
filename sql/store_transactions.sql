CREATE FUNCTION store_put(name text, version integer DEFAULT 1) RETURNS bigint
RETURN (SELECT sum(rows) FROM hfile_export('xact/' || name, $$SELECT 'k', 'v' AS "f:q"$$,
                                           jsonb_build_object('timestamp', version)));
CREATE VIEW store_seen AS
    SELECT name, kind, state, ts FROM hfile_list() WHERE name LIKE 'xact/%' AND ts < 100;
\set SHOW_CONTEXT never

-- A savepoint's rollback undoes its exports, those of its released children too, and frees their names.
BEGIN;
SELECT store_put('before');
SAVEPOINT outer_one;
SELECT store_put('again', 1);
SAVEPOINT inner_one;
SELECT store_put('child');
RELEASE inner_one;
SELECT * FROM store_seen;
ROLLBACK TO outer_one;
SELECT store_put('again', 2);
RELEASE outer_one;
SAVEPOINT later;
SELECT store_put('before');
ROLLBACK TO later;
COMMIT;
SELECT * FROM store_seen;

-- So does an exception block.
DO $$
BEGIN
    FOR i IN 1 .. 3 LOOP
        BEGIN
            PERFORM store_put('block' || i);
            PERFORM 1 / (i - 2);
        EXCEPTION WHEN division_by_zero THEN NULL;
        END;
    END LOOP;
END $$;
SELECT * FROM store_seen WHERE name LIKE '%block%';

-- A removal can be undone, and so can the export that follows one.
BEGIN;
SAVEPOINT s;
SELECT hfile_remove('xact/block1');
ROLLBACK TO s;
SELECT hfile_remove('xact/block3');
SAVEPOINT s;
SELECT store_put('block3', 2);
SELECT * FROM store_seen WHERE name LIKE '%block%';
ROLLBACK TO s;
COMMIT;
SELECT * FROM store_seen WHERE name LIKE '%block%';

-- A cursor's export belongs to the savepoint that fetched it.
BEGIN;
DECLARE groups CURSOR FOR
    SELECT cardinality(hfile_agg('xact/group' || g, '{"timestamp": 1}') WITHIN GROUP (ORDER BY g, 'f', 'q', 'v'))
    FROM generate_series(1, 3) g GROUP BY g;
FETCH groups;
SAVEPOINT s;
FETCH groups;
ROLLBACK TO s;
FETCH groups;
COMMIT;
SELECT * FROM store_seen WHERE name LIKE '%group%';

-- An export writes nothing to the database, and takes no xid.
BEGIN READ ONLY;
SELECT store_put('read-only');
SELECT pg_current_xact_id_if_assigned() IS NULL AS no_xid;
COMMIT;
SELECT * FROM store_seen WHERE name LIKE '%read-only';

-- The list gives an export's totals, and a series' newest run.
SELECT count(*) FROM hfile_export('xact/totals', $$
    SELECT * FROM (VALUES ('a', 1, 1), ('a', 1, 1), ('b', 2, NULL), ('c', NULL, NULL)) t (k, "f:q", "g:q")$$,
    '{"nulls": "skip", "timestamp": 100}');
SELECT kind, owner = current_user AS mine, loaded, options, rows_put, rows_deleted, rows_empty, cells,
       deletes, repeats, files, run, problem
FROM hfile_list() WHERE name = 'xact/totals';
SELECT started <= finished AND now() - finished BETWEEN '-1 second' AND '1 hour' AS times,
       path = current_setting('hfile_export.directory') || '/xact/totals' AS path,
       bytes = (SELECT sum((pg_stat_file(concat_ws('/', path, f, file))).size)
                FROM unnest('{f,g}'::text[]) f, pg_ls_dir(path || '/' || f) file) AS bytes
FROM hfile_list() WHERE name = 'xact/totals';

\set sync 'SELECT run FROM hfile_sync(''xact/series'', $$SELECT i, i AS "f:q" FROM generate_series(1, $1) i$$, ''{}'', '
\set list 'SELECT name, kind, state, run, is_full, rows_put FROM hfile_list'
BEGIN;
:sync 3);
:list() WHERE name LIKE 'xact/series%';
:list('xact/series');
SELECT count(*) FROM hfile_scan('xact/series/000001');
COMMIT;
BEGIN;
:sync 5);
:list() WHERE name LIKE 'xact/series%';
SELECT (SELECT sum(rows) FROM hfile_files('xact/series/000001')) AS published,
       (SELECT sum(rows) FROM hfile_files('xact/series/000002')) AS staged;
COMMIT;
:list() WHERE name LIKE 'xact/series%';
:list('xact/series');
:list('xact/totals');

SELECT count(hfile_remove(name)) FROM hfile_list() WHERE name LIKE 'xact/%';
DROP VIEW store_seen;
DROP FUNCTION store_put;
