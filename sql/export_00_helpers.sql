-- The cells of an export as text, in the order in which they are stored.  No
-- test sorts them, since that order is under test.
CREATE FUNCTION stored(name text, OUT cell text, OUT kind text, OUT value text)
RETURNS SETOF record LANGUAGE sql
BEGIN ATOMIC
    SELECT format('%s/%s:%s@%s', hfile_escape(key), family, hfile_escape(qualifier), ts),
           kind, hfile_escape(value)
    FROM hfile_scan(name);
END;

-- Runs a statement that must fail, and gives its error on one line.
CREATE FUNCTION failure(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
    hint text;
BEGIN
    EXECUTE statement;
    RETURN 'NO ERROR';
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(' | ', SQLSTATE, SQLERRM, nullif(detail, ''), nullif(hint, ''));
END $$;

CREATE FUNCTION export_failure(query text, options jsonb DEFAULT '{}') RETURNS text
RETURN failure(format('SELECT hfile_export(%L, %L, %L)', 'refused', query, options));
