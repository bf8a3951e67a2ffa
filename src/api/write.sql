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

REVOKE ALL ON FUNCTION
    hfile_export(text, text, jsonb), hfile_export(text, text, jsonb, "any")
FROM PUBLIC;

