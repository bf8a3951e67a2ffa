-- These are stable because the text of an enum or a reg* value comes from the catalogs.

CREATE FUNCTION hfile_encode(value "any", format text DEFAULT 'text') RETURNS bytea
    AS 'MODULE_PATHNAME', 'hfile_sql_encode' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_encode("any", text) IS 'the bytes that an export stores for a value';

CREATE FUNCTION hfile_decode(bytes bytea, type anyelement, format text DEFAULT 'text')
    RETURNS anyelement
    AS 'MODULE_PATHNAME', 'hfile_sql_decode' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hfile_decode(bytea, anyelement, text)
    IS 'stored bytes as a value of the second argument''s type';

CREATE FUNCTION hfile_key(format text, VARIADIC parts "any") RETURNS bytea
    AS 'MODULE_PATHNAME', 'hfile_sql_key' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hfile_key(text, "any") IS 'a row key joined from the bytes of several values';

CREATE FUNCTION hfile_salt(key text, digits integer DEFAULT 2) RETURNS bytea
    AS 'MODULE_PATHNAME', 'hfile_sql_salt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_salt(text, integer) IS 'a row key behind the first hex digits of its MD5';

CREATE FUNCTION hfile_salt(key bytea, digits integer DEFAULT 2) RETURNS bytea
    AS 'MODULE_PATHNAME', 'hfile_sql_salt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hfile_salt(bytea, integer) IS 'a row key behind the first hex digits of its MD5';

