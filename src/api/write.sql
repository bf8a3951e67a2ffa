CREATE FUNCTION hfile_export(name text, query text, options jsonb DEFAULT '{}')
RETURNS SETOF hfile
AS 'MODULE_PATHNAME', 'hfile_sql_export' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION hfile_export(text, text, jsonb) IS
    'write the rows of a query as HFiles; the first column is the row key';

CREATE FUNCTION hfile_export(name text, query text, options jsonb, VARIADIC params "any")
RETURNS SETOF hfile
AS 'MODULE_PATHNAME', 'hfile_sql_export' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION hfile_export(text, text, jsonb, "any") IS
    'write the rows of a query with parameters as HFiles';

CREATE TYPE hfile_run AS (
    path text,
    run integer,
    is_full boolean,
    ts bigint,
    rows bigint,
    rows_unchanged bigint,
    rows_put bigint,
    rows_empty bigint,
    rows_deleted bigint,
    cells bigint,
    files bigint,
    bytes bigint
);
COMMENT ON TYPE hfile_run IS 'the totals of one run of a series';

CREATE FUNCTION hfile_sync(series text, query text, options jsonb DEFAULT '{}')
RETURNS hfile_run
AS 'MODULE_PATHNAME', 'hfile_sql_sync' LANGUAGE c;
COMMENT ON FUNCTION hfile_sync(text, text, jsonb) IS
    'write what has changed in the result of a query since the last run of a series';

CREATE FUNCTION hfile_sync(series text, query text, options jsonb, VARIADIC params "any")
RETURNS hfile_run
AS 'MODULE_PATHNAME', 'hfile_sql_sync' LANGUAGE c;
COMMENT ON FUNCTION hfile_sync(text, text, jsonb, "any") IS
    'write what has changed in the result of a query with parameters';

REVOKE ALL ON FUNCTION
    hfile_export(text, text, jsonb), hfile_export(text, text, jsonb, "any"),
    hfile_sync(text, text, jsonb), hfile_sync(text, text, jsonb, "any")
FROM PUBLIC;

