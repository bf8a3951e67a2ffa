\set SHOW_CONTEXT never
\set few '$$SELECT i, i AS "f:q" FROM generate_series(1, 4) i$$'
\set many '$$SELECT i, repeat(md5(i::text), 20) AS "big:q", i AS "small:q" FROM generate_series(1, 1000) i$$'

-- The error for too many files says why the family wanted another.
SET hfile_export.max_files = 3;
SELECT count(*) FROM hfile_export('limits/three', :few, '{"splits": ["2", "3"]}');
SELECT count(*) FROM hfile_export('limits/no', :few, '{"splits": ["2", "3", "4"]}');
SELECT count(*) FROM hfile_export('limits/no', :many, '{"max_file_size": "64kB", "compression": "none"}');
SELECT count(*) FROM hfile_export('limits/no', :many,
    '{"max_file_size": "64kB", "compression": "none", "roll": "together"}');

-- The limit is the transaction's.  What a savepoint rolls back does not count.
BEGIN;
SAVEPOINT s;
SELECT count(*) FROM hfile_export('limits/no', :few, '{"splits": ["2", "3"]}');
ROLLBACK TO s;
SELECT count(*) FROM hfile_export('limits/no', :few, '{"splits": ["2", "3"]}');
SELECT count(*) FROM hfile_export('limits/more', :few);
ROLLBACK;
RESET hfile_export.max_files;

-- Each of these takes two thirds of the size allowed.
SET hfile_export.max_size = '1MB';
BEGIN;
SAVEPOINT s;
SELECT count(*) FROM hfile_export('limits/no', :many, '{"compression": "none"}');
ROLLBACK TO s;
SELECT count(*) FROM hfile_export('limits/no', :many, '{"compression": "none"}');
SELECT count(*) FROM hfile_export('limits/more', :many, '{"compression": "none"}');
ROLLBACK;
RESET hfile_export.max_size;
SELECT name, hfile_remove(name) FROM hfile_list() WHERE name LIKE 'limits/%';

-- A mode is octal, and never lets others write.
SHOW hfile_export.file_mode;
SET hfile_export.file_mode = '0660';
SHOW hfile_export.file_mode;
SET hfile_export.file_mode = '0666';
SET hfile_export.file_mode = '0440';
SET hfile_export.file_mode = 660;
RESET hfile_export.file_mode;
