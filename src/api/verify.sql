CREATE FUNCTION hfile_verify(
    name text,
    splits bytea[] DEFAULT NULL,
    OUT path text,
    OUT file_offset bigint,
    OUT problem text)
RETURNS SETOF record
AS 'MODULE_PATHNAME', 'hfile_sql_verify' LANGUAGE C VOLATILE PARALLEL RESTRICTED ROWS 1;
COMMENT ON FUNCTION hfile_verify IS
    'what would keep an export, a folder or a file from loading whole and reading right';
REVOKE ALL ON FUNCTION hfile_verify FROM PUBLIC;

