CREATE FUNCTION hfile_list(
    series text DEFAULT NULL,
    OUT name text,
    OUT kind text,
    OUT owner text,
    OUT state text,
    OUT loaded boolean,
    OUT started timestamptz,
    OUT finished timestamptz,
    OUT ts bigint,
    OUT options jsonb,
    OUT rows_put bigint,
    OUT rows_deleted bigint,
    OUT rows_empty bigint,
    OUT cells bigint,
    OUT deletes bigint,
    OUT repeats bigint,
    OUT files bigint,
    OUT bytes bigint,
    OUT run integer,
    OUT is_full boolean,
    OUT path text,
    OUT problem text)
RETURNS SETOF record
AS 'MODULE_PATHNAME', 'hfile_sql_list' LANGUAGE C VOLATILE ROWS 100;
COMMENT ON FUNCTION hfile_list IS 'your exports and series, or the runs of one series';
REVOKE ALL ON FUNCTION hfile_list FROM PUBLIC;

CREATE FUNCTION hfile_remove(name text, missing_ok boolean DEFAULT false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'hfile_sql_remove' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION hfile_remove IS 'remove an export, or a whole series, at commit';
REVOKE ALL ON FUNCTION hfile_remove FROM PUBLIC;

