-- Ordered-set aggregates see their direct arguments even with no rows, and leave
-- the sorting to us.  They take no defaults, so each form is declared on its own.
CREATE FUNCTION hfile_agg_add(internal, "any", text, "any", "any") RETURNS internal
AS 'MODULE_PATHNAME', 'hfile_sql_agg_add' LANGUAGE c;
COMMENT ON FUNCTION hfile_agg_add(internal, "any", text, "any", "any") IS
    'transition function of hfile_agg';

CREATE FUNCTION hfile_agg_add(internal, "any", text, "any", "any", "any") RETURNS internal
AS 'MODULE_PATHNAME', 'hfile_sql_agg_add' LANGUAGE c;
COMMENT ON FUNCTION hfile_agg_add(internal, "any", text, "any", "any", "any") IS
    'transition function of hfile_agg';

CREATE FUNCTION hfile_agg_add(internal, "any", text, "any", "any", "any", text) RETURNS internal
AS 'MODULE_PATHNAME', 'hfile_sql_agg_add' LANGUAGE c;
COMMENT ON FUNCTION hfile_agg_add(internal, "any", text, "any", "any", "any", text) IS
    'transition function of hfile_agg';

CREATE FUNCTION hfile_agg_finish(internal, text) RETURNS hfile[]
AS 'MODULE_PATHNAME', 'hfile_sql_agg_finish' LANGUAGE c;
COMMENT ON FUNCTION hfile_agg_finish(internal, text) IS 'final function of hfile_agg';

CREATE FUNCTION hfile_agg_finish(internal, text, jsonb) RETURNS hfile[]
AS 'MODULE_PATHNAME', 'hfile_sql_agg_finish' LANGUAGE c;
COMMENT ON FUNCTION hfile_agg_finish(internal, text, jsonb) IS 'final function of hfile_agg';

CREATE AGGREGATE hfile_agg(name text
    ORDER BY key "any", family text, qualifier "any", value "any")
(SFUNC = hfile_agg_add, STYPE = internal, FINALFUNC = hfile_agg_finish);
COMMENT ON AGGREGATE hfile_agg(text ORDER BY "any", text, "any", "any") IS
    'write cells as HFiles';

CREATE AGGREGATE hfile_agg(name text, options jsonb
    ORDER BY key "any", family text, qualifier "any", value "any")
(SFUNC = hfile_agg_add, STYPE = internal, FINALFUNC = hfile_agg_finish);
COMMENT ON AGGREGATE hfile_agg(text, jsonb ORDER BY "any", text, "any", "any") IS
    'write cells as HFiles, with options';

CREATE AGGREGATE hfile_agg(name text, options jsonb
    ORDER BY key "any", family text, qualifier "any", value "any", ts "any")
(SFUNC = hfile_agg_add, STYPE = internal, FINALFUNC = hfile_agg_finish);
COMMENT ON AGGREGATE hfile_agg(text, jsonb ORDER BY "any", text, "any", "any", "any") IS
    'write cells with their own timestamps as HFiles';

CREATE AGGREGATE hfile_agg(name text, options jsonb
    ORDER BY key "any", family text, qualifier "any", value "any", ts "any", kind text)
(SFUNC = hfile_agg_add, STYPE = internal, FINALFUNC = hfile_agg_finish);
COMMENT ON AGGREGATE hfile_agg(text, jsonb ORDER BY "any", text, "any", "any", "any", text) IS
    'write cells and delete markers as HFiles';

-- An aggregate's support functions are checked against its owner, so whoever
-- could execute them could build an aggregate of their own.
REVOKE ALL ON FUNCTION
    hfile_agg_add(internal, "any", text, "any", "any"),
    hfile_agg_add(internal, "any", text, "any", "any", "any"),
    hfile_agg_add(internal, "any", text, "any", "any", "any", text),
    hfile_agg_finish(internal, text),
    hfile_agg_finish(internal, text, jsonb),
    hfile_agg(text, "any", text, "any", "any"),
    hfile_agg(text, jsonb, "any", text, "any", "any"),
    hfile_agg(text, jsonb, "any", text, "any", "any", "any"),
    hfile_agg(text, jsonb, "any", text, "any", "any", "any", text)
FROM PUBLIC;

