CREATE FUNCTION hfile_files(
    name text,
    OUT path text,
    OUT family text,
    OUT region integer,
    OUT first_key bytea,
    OUT last_key bytea,
    OUT rows bigint,
    OUT cells bigint,
    OUT deletes bigint,
    OUT min_ts bigint,
    OUT max_ts bigint,
    OUT bytes bigint,
    OUT raw_bytes bigint,
    OUT closed_by text,
    OUT compression text,
    OUT compression_level integer,
    OUT zstd_codec text,
    OUT data_block_encoding text,
    OUT bloomfilter text,
    OUT bloom_prefix_length integer,
    OUT blocksize integer)
RETURNS SETOF record
AS 'MODULE_PATHNAME', 'hfile_sql_files' LANGUAGE C VOLATILE PARALLEL RESTRICTED ROWS 10;
COMMENT ON FUNCTION hfile_files IS 'the files of an export or a folder, with their storage settings';
REVOKE ALL ON FUNCTION hfile_files FROM PUBLIC;

