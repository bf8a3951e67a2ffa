\set SHOW_CONTEXT never
\set query '$$SELECT ''k'', ''v'' AS "f:q"$$'
CREATE ROLE regress_exporters;
CREATE ROLE regress_alice;
CREATE ROLE regress_bob;
CREATE ROLE regress_deputy IN ROLE regress_alice;

-- Nothing that touches files is open to everyone.
SET ROLE regress_alice;
SELECT count(*) FROM hfile_export('rights/alice', :query);
SELECT run FROM hfile_sync('rights/series', :query);
SELECT hfile_agg('rights/alice') WITHIN GROUP (ORDER BY 'k', 'f', 'q', 'v');
SELECT hfile_list();
SELECT hfile_remove('rights/alice');
RESET ROLE;
GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO regress_exporters;
GRANT regress_exporters TO regress_alice, regress_bob;

-- The settings that guard the server stay the superuser's, before the library loads and after.
SET ROLE regress_alice;
SET hfile_export.directory = '/tmp';
SET hfile_export.file_mode = '0644';
SET hfile_export.max_files = 100000;
SET hfile_export.max_size = -1;
SELECT count(*) FROM hfile_export('rights/alice', :query);
SET hfile_export.directory = '/tmp';

SELECT run FROM hfile_sync('rights/series', :query);

-- Another role cannot list, read, overwrite, continue or remove them.
SET ROLE regress_bob;
SELECT count(*) FROM hfile_export('rights/bob', :query);
SELECT name, owner FROM hfile_list();
SELECT name FROM hfile_list('rights/series');
SELECT count(*) FROM hfile_scan('rights/alice');
SELECT count(*) FROM hfile_files('rights/series/000001/f');
SELECT count(*) FROM hfile_verify('rights');
SELECT count(*) FROM hfile_export('rights/alice', :query, '{"overwrite": true}');
SELECT run FROM hfile_sync('rights/series', :query);
SELECT hfile_remove('rights/alice');
SELECT hfile_remove('rights/series');

-- Nor see what the same transaction staged under another role.
BEGIN;
SELECT count(*) FROM hfile_export('rights/staged', :query);
SET LOCAL ROLE regress_alice;
SELECT name, owner FROM hfile_list();
SELECT count(*) FROM hfile_scan('rights/staged');
ROLLBACK;

-- A member can.  An overwrite is the member's own, but a series keeps its owner.
SET ROLE regress_deputy;
SELECT count(*) FROM hfile_export('rights/alice', :query, '{"overwrite": true}');
SELECT run FROM hfile_sync('rights/series', :query);
SELECT name, owner FROM hfile_list();

-- Ownership follows a rename, and does not pass to a new role with the old name.
RESET ROLE;
ALTER ROLE regress_bob RENAME TO regress_robert;
SET ROLE regress_robert;
SELECT name, owner FROM hfile_list();
RESET ROLE;
DROP ROLE regress_robert;
CREATE ROLE regress_bob IN ROLE regress_exporters;
SET ROLE regress_bob;
SELECT name, owner FROM hfile_list();

-- The query runs with the caller's privileges and row security.
RESET ROLE;
CREATE TABLE store_accounts AS
    SELECT i AS id, CASE WHEN i <= 2 THEN 'regress_alice' END AS holder FROM generate_series(1, 9) i;
GRANT SELECT ON store_accounts TO regress_alice;
ALTER TABLE store_accounts ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON store_accounts USING (holder = current_user);
\set accounts '$$SELECT id, holder AS "f:q" FROM store_accounts$$'
SET ROLE regress_bob;
SELECT rows FROM hfile_export('rights/accounts', :accounts);
SET ROLE regress_alice;
SELECT rows FROM hfile_export('rights/accounts', :accounts);
SELECT rows FROM hfile_sync('rights/account-series', :accounts);

-- A superuser sees and removes everything, also what a dropped role left.
RESET ROLE;
SELECT name, owner, hfile_remove(name) FROM hfile_list() WHERE name LIKE 'rights/%';

DROP TABLE store_accounts;
DROP OWNED BY regress_exporters;
DROP ROLE regress_exporters, regress_alice, regress_bob, regress_deputy;
