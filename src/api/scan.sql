CREATE TYPE hfile_cell AS (
    key bytea,
    family text,
    qualifier bytea,
    ts bigint,
    kind text,
    value bytea,
    ttl interval
);
COMMENT ON TYPE hfile_cell IS 'one stored cell: a value or a delete marker';

-- The readers are parallel restricted, because only the leader knows what its
-- transaction has staged.
CREATE FUNCTION hfile_scan_cells(name text, start_key text, stop_key text)
RETURNS SETOF hfile_cell
AS 'MODULE_PATHNAME', 'hfile_sql_scan' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION hfile_scan_cells(text, text, text) IS 'the inside of hfile_scan';

CREATE FUNCTION hfile_scan_cells(name text, start_key bytea, stop_key bytea)
RETURNS SETOF hfile_cell
AS 'MODULE_PATHNAME', 'hfile_sql_scan' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION hfile_scan_cells(text, bytea, bytea) IS 'the inside of hfile_scan';

-- A function in FROM is run to its end before the first row is used, but one in
-- a select list streams.  So hfile_scan is a wrapper for the planner to inline,
-- which it does only while that stays STABLE, not STRICT and without SET.
CREATE FUNCTION hfile_scan(name text, start_key text DEFAULT NULL, stop_key text DEFAULT NULL)
RETURNS SETOF hfile_cell LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
    SELECT (cell).* FROM (SELECT hfile_scan_cells(name, start_key, stop_key) AS cell) AS cells;
END;
COMMENT ON FUNCTION hfile_scan(text, text, text) IS
    'the stored cells of an export, a folder or a file, in HBase''s order';

-- With a name of type text here too, a call without keys would be ambiguous.
CREATE FUNCTION hfile_scan(name varchar, start_key bytea DEFAULT NULL, stop_key bytea DEFAULT NULL)
RETURNS SETOF hfile_cell LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
    SELECT (cell).* FROM (SELECT hfile_scan_cells(name, start_key, stop_key) AS cell) AS cells;
END;
COMMENT ON FUNCTION hfile_scan(varchar, bytea, bytea) IS
    'the stored cells of an export, a folder or a file, in HBase''s order';

CREATE FUNCTION hfile_get(name text, key text) RETURNS SETOF hfile_cell
AS 'MODULE_PATHNAME', 'hfile_sql_get' LANGUAGE C STABLE PARALLEL RESTRICTED ROWS 10;
COMMENT ON FUNCTION hfile_get(text, text) IS
    'the stored cells of one row, found through bloom filter and index';

CREATE FUNCTION hfile_get(name text, key bytea) RETURNS SETOF hfile_cell
AS 'MODULE_PATHNAME', 'hfile_sql_get' LANGUAGE C STABLE PARALLEL RESTRICTED ROWS 10;
COMMENT ON FUNCTION hfile_get(text, bytea) IS
    'the stored cells of one row, found through bloom filter and index';

REVOKE ALL ON FUNCTION
    hfile_scan_cells(text, text, text), hfile_scan_cells(text, bytea, bytea),
    hfile_scan(text, text, text), hfile_scan(varchar, bytea, bytea),
    hfile_get(text, text), hfile_get(text, bytea)
FROM PUBLIC;

