CREATE FUNCTION store_put(name text, version integer DEFAULT 1, overwrite boolean DEFAULT false)
RETURNS bigint
RETURN (SELECT sum(rows) FROM hfile_export(name, $$SELECT 'k', 'v' AS "f:q"$$,
                                           jsonb_build_object('timestamp', version, 'overwrite', overwrite)));
\set SHOW_CONTEXT never

-- A name is a relative path of plain parts.
SELECT store_put('names/dt=2024-01-02/A_b.9');
SELECT store_put('');
SELECT store_put('/names/absolute');
SELECT store_put('../names');
SELECT store_put('names/../../x');
SELECT store_put('.staging/x');
SELECT store_put('names//x');
SELECT store_put('names/x/');
SELECT store_put('names/_loaded');
SELECT store_put('names/-x');
SELECT store_put('names/a b');
SELECT store_put('names\x');

-- The longest and the deepest.
SELECT store_put(rpad('names', 255, 'x')), store_put('names' || repeat('/d', 15));
SELECT hfile_remove(rpad('names', 255, 'x')), hfile_remove('names' || repeat('/d', 15));
SELECT store_put(rpad('names', 256, 'x'));
SELECT store_put('names' || repeat('/d', 16));

-- An export is a leaf, whether the other one is published or still staged.
SELECT store_put('names/leaf');
SELECT store_put('names/leaf/inner');
SELECT store_put('names/leaf/f/inner');
SELECT store_put('names', overwrite => true);
SELECT store_put('names/new'), store_put('names/new/inner');
SELECT store_put('names/new/inner'), store_put('names/new');

-- A name that is taken is refused before the query runs.
SELECT hfile_export('names/leaf', 'SELECT i, 1 / (i - 1) AS "f:q" FROM generate_series(1, 1) i');

-- An overwrite takes effect at commit.
BEGIN;
SELECT store_put('names/leaf', 2, overwrite => true);
SELECT state, ts FROM hfile_list() WHERE name = 'names/leaf';
ROLLBACK;
SELECT state, ts FROM hfile_list() WHERE name = 'names/leaf';
SELECT store_put('names/leaf', 3, overwrite => true), store_put('names/fresh', 3, overwrite => true);
SELECT name, state, ts FROM hfile_list() WHERE name IN ('names/leaf', 'names/fresh');

-- A transaction uses a name once, but may remove it first.
SELECT store_put('names/twice'), store_put('names/twice', overwrite => true);
SELECT store_put('names/twice'), hfile_remove('names/twice');
SELECT hfile_remove('names/leaf'), hfile_remove('names/leaf');
SELECT hfile_remove('names/leaf'), store_put('names/leaf', 4);
SELECT name, state, ts FROM hfile_list() WHERE name IN ('names/leaf', 'names/twice');

-- Exports and series do not mix, and a series has one run in a transaction.
\set query '$$SELECT ''k'', ''v'' AS "f:q"$$'
SELECT run FROM hfile_sync('names/series', :query);
SELECT store_put('names/series', overwrite => true);
SELECT store_put('names/series/000002');
SELECT run FROM hfile_sync('names/leaf', :query);
SELECT run FROM hfile_sync('names', :query);
SELECT a.run, b.run FROM hfile_sync('names/series', :query) a, hfile_sync('names/series', :query) b;

-- Only a whole export or series can be removed.
SELECT hfile_remove('names/series/000001');
SELECT hfile_remove('names/leaf/f');
SELECT hfile_remove('names');
SELECT hfile_remove('..');
SELECT hfile_remove('names/none');
SELECT hfile_remove('names/none', missing_ok => true);
SELECT name, kind, hfile_remove(name) FROM hfile_list() WHERE name LIKE 'names%';

-- The folders above them went with the last one.
SELECT pg_stat_file(current_setting('hfile_export.directory') || '/names', true) IS NULL AS gone;
DROP FUNCTION store_put;
