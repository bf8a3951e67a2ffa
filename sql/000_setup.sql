-- The other tests share this extension and a scratch directory.  The server
-- makes the directory, since it may run as another user than the tests.
CREATE EXTENSION hfile_export;
CREATE SCHEMA regress_setup;
CREATE TABLE regress_setup.scratch (directory text);
COPY regress_setup.scratch FROM PROGRAM 'mktemp -d "${TMPDIR:-/tmp}/hfile_regress.XXXXXX"';
SELECT directory FROM regress_setup.scratch \gset
ALTER DATABASE :"DBNAME" SET hfile_export.directory = :'directory';
