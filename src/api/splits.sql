CREATE FUNCTION hfile_splits(regions integer, algorithm text) RETURNS bytea[]
    AS 'MODULE_PATHNAME', 'hfile_sql_even_splits' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_splits(integer, text)
    IS 'split keys as HBase''s RegionSplitter gives them: hex, decimal or uniform';

CREATE FUNCTION hfile_splits(listing text) RETURNS bytea[]
    AS 'MODULE_PATHNAME', 'hfile_sql_read_splits' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_splits(text)
    IS 'split keys from the HBase shell''s get_splits output or from a splits file';

CREATE FUNCTION hfile_escape(bytes bytea) RETURNS text
    AS 'MODULE_PATHNAME', 'hfile_sql_escape' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_escape(bytea) IS 'bytes in the HBase shell''s notation';

CREATE FUNCTION hfile_unescape(escaped text) RETURNS bytea
    AS 'MODULE_PATHNAME', 'hfile_sql_unescape' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_unescape(text) IS 'bytes from the HBase shell''s notation';

