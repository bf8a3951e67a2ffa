-- Every built-in type is encoded as its cast to text gives it under default
-- settings, whatever the session's are, and is decoded again.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, MDY';
SET IntervalStyle = 'postgres';
SET lc_monetary = 'C';

CREATE SCHEMA values_types;
CREATE TABLE values_types.pair (at timestamptz, gone int, name regclass, bytes bytea, amount money);
ALTER TABLE values_types.pair DROP COLUMN gone;
CREATE TYPE values_types.mood AS ENUM ('sad', 'so so');
CREATE TYPE values_types.floatrange AS RANGE (subtype = float8);
CREATE DOMAIN values_types.flag AS boolean;
CREATE DOMAIN values_types.names AS regclass[];
CREATE TABLE values_types.source AS SELECT i % 3 AS a, i % 3 AS b FROM generate_series(1, 30) AS i;
CREATE STATISTICS values_types.stats ON a, b FROM values_types.source;
ANALYZE values_types.source;

CREATE TABLE values_types.samples (type regtype, literal text, expression text);
INSERT INTO values_types.samples (type, literal) VALUES
    ('aclitem', format('=r/%I', current_user)), ('bit', '101'), ('bool', 't'),
    ('box', '(0.30000000000000004,2),(0,0)'), ('bpchar', 'a  '), ('"char"', '\351'), ('cid', '7'),
    ('cidr', '10.0.0.0/8'), ('circle', '<(1,2),0.30000000000000004>'), ('date', '2024-01-02'),
    ('datemultirange', '{[2024-01-02,2024-03-04)}'), ('daterange', '[2024-01-02,)'),
    ('float4', '0.33333334'), ('float8', '0.30000000000000004'), ('inet', '10.1.2.3'),
    ('int2', '-1'), ('int2vector', '1 2'), ('int4', '-1'), ('int4multirange', '{[1,2),[4,5)}'),
    ('int4range', 'empty'), ('int8', '-1'), ('int8multirange', '{}'), ('int8range', '[1,2]'),
    ('interval', '-1 year 2 days -03:04:05.6'), ('json', '{"a":  1}'), ('jsonb', '{"a":  1.0}'),
    ('jsonpath', '$.a[*] ? (@ > 1)'), ('line', '{1,2,0.30000000000000004}'), ('lseg', '[(0,0),(1,1)]'),
    ('macaddr', '08:00:2b:01:02:03'), ('macaddr8', '08:00:2b:01:02:03:04:05'), ('money', '-1234.5'),
    ('name', 'a name'), ('numeric', '1.50'), ('nummultirange', '{[1.0,2.00)}'), ('numrange', '(,1.5]'),
    ('oid', '4294967295'), ('oidvector', '1 2'), ('path', '[(0,0),(1,1)]'), ('pg_lsn', 'A/B'),
    ('pg_snapshot', '10:20:14'), ('point', '(0.30000000000000004,1)'), ('polygon', '((0,0),(1,1),(2,0))'),
    ('refcursor', 'c'), ('regclass', 'values_types.pair'), ('regcollation', '"C"'),
    ('regconfig', 'english'), ('regdictionary', 'simple'), ('regnamespace', 'values_types'),
    ('regoper', '||/'), ('regoperator', '+(int4,int4)'), ('regproc', 'now'),
    ('regprocedure', 'abs(int4)'), ('regrole', 'pg_monitor'), ('regtype', 'values_types.mood'),
    ('text', 'a "b"'), ('tid', '(1,2)'), ('time', '03:04:05.6'), ('timestamp', '2024-01-02 03:04:05'),
    ('timestamptz', '2024-01-02 03:04:05+01'), ('timetz', '03:04:05+05:30'),
    ('tsmultirange', '{[2024-01-02,2024-03-04)}'), ('tsquery', 'a & !b'), ('tsrange', '[2024-01-02,)'),
    ('tstzmultirange', '{[2024-01-02,2024-03-04)}'), ('tstzrange', '[2024-01-02,)'),
    ('tsvector', 'a:1 b:2'), ('txid_snapshot', '10:20:14'),
    ('uuid', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'), ('varbit', '101'), ('varchar', 'a '),
    ('xid', '7'), ('xid8', '7'), ('xml', '<?xml version="1.0"?>text<a/>'),
    ('values_types.pair', '(2024-01-02,values_types.pair,\\xff,1234.5)'), ('values_types.mood', 'so so'),
    ('values_types.floatrange', '[0.30000000000000004,1)'), ('values_types.flag', 't'),
    ('values_types.floatmultirange', '{[0.30000000000000004,1)}'),
    ('values_types.names', '{values_types.pair}');
UPDATE values_types.samples SET expression = format('%L::%s', literal, format_type(type, -1));

-- These have no input function.
INSERT INTO values_types.samples (type, expression) VALUES
    ('pg_node_tree', $$(SELECT ev_action FROM pg_rewrite WHERE ev_class = 'pg_roles'::regclass)$$),
    ('pg_ndistinct', $$(SELECT n_distinct FROM pg_stats_ext WHERE schemaname = 'values_types')$$),
    ('pg_dependencies', $$(SELECT dependencies FROM pg_stats_ext WHERE schemaname = 'values_types')$$),
    ('pg_mcv_list', $$(SELECT stxdmcv FROM pg_statistic_ext_data JOIN pg_statistic_ext ON oid = stxoid
                       WHERE stxnamespace = 'values_types'::regnamespace)$$);

-- Left out: bytea, which is not text, and the types that exist only inside indexes.
SELECT typname FROM pg_type
WHERE typnamespace = 'pg_catalog'::regnamespace AND typtype NOT IN ('c', 'p')
  AND oid NOT IN (SELECT typarray FROM pg_type UNION ALL SELECT type FROM values_types.samples)
ORDER BY 1;

INSERT INTO values_types.samples
    SELECT typarray, literal, format('ARRAY[%s, NULL]::%s', expression, format_type(typarray, -1))
    FROM values_types.samples JOIN pg_type ON oid = type WHERE typarray <> 0;
INSERT INTO values_types.samples VALUES ('bytea[]', '', $$'{"\\x00ff"}'::bytea[]$$);

-- One table a sample, holding the value and its text under the default settings.
ALTER TABLE values_types.samples ADD id serial;
DO $$
DECLARE
    s record;
BEGIN
    FOR s IN SELECT * FROM values_types.samples LOOP
        EXECUTE format($q$CREATE TABLE values_types.t%s AS
                          SELECT v, convert_to(v::text, 'UTF8') AS expected,
                                 convert_to(ROW(v, 1)::text, 'UTF8') AS in_record
                          FROM (SELECT %s) AS s(v)$q$, s.id, s.expression);
    END LOOP;
END $$;

CREATE FUNCTION values_types.faults() RETURNS TABLE (type regtype, fault text) LANGUAGE plpgsql AS $$
DECLARE
    s record;
BEGIN
    FOR s IN SELECT * FROM values_types.samples LOOP
        RETURN QUERY EXECUTE format($q$
            SELECT $1, fault FROM values_types.t%s, LATERAL (VALUES
                ('text', hfile_encode(v) = expected),
                ('in a record', hfile_encode(ROW(v, 1)) = in_record),
                ('text round trip', NOT $2 OR hfile_encode(hfile_decode(expected, v)) = expected),
                ('binary round trip', NOT $2 OR
                    hfile_encode(hfile_decode(hfile_encode(v, 'binary'), v, 'binary')) = expected)
            ) AS checks(fault, passed) WHERE passed IS NOT TRUE$q$, s.id)
        USING s.type, s.literal IS NOT NULL;
    END LOOP;
END $$;
SELECT count(*) > 150 AS enough FROM values_types.samples;
SELECT * FROM values_types.faults();

SET TimeZone = 'Asia/Kathmandu';
SET DateStyle = 'German, DMY';
SET IntervalStyle = 'sql_standard';
SET extra_float_digits = -5;
SET bytea_output = 'escape';
SET xmlbinary = 'hex';
SET xmloption = 'document';
SET array_nulls = off;
SET quote_all_identifiers = on;
SET search_path = values_types, public;
SELECT * FROM faults();

-- The query keeps the session's settings, between values and after an error.
SELECT convert_from(hfile_encode(v), 'UTF8') AS encoded, v::text AS session FROM (
    SELECT (timestamptz '2024-01-02 00:00Z' + i * interval '1 day', 'pair'::regclass, '\xff'::bytea,
            interval '1 day', 1 / 3::float8) FROM generate_series(0, 1) AS i) AS s(v);
SELECT hfile_decode('(2024-01-02,nowhere,,)', NULL::pair);
SELECT timestamptz '2024-01-02 00:00Z' AS at, 'pair'::regclass AS name, '\xff'::bytea AS bytes;

-- Parallel workers give the same bytes.
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
RESET quote_all_identifiers;
ALTER TABLE source SET (parallel_workers = 2);
PREPARE in_workers AS SELECT DISTINCT hfile_escape(hfile_encode(ROW(tableoid::regclass, to_timestamp(a))))
    FROM source WHERE a = 0 AND hfile_encode(tableoid::regclass) = 'values_types.source';
DO $$
DECLARE
    plan json;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT json) EXECUTE in_workers' INTO plan;
    ASSERT plan::text LIKE '%Gather%';
END $$;
EXECUTE in_workers;

RESET ALL;
SET client_min_messages = warning;
DROP SCHEMA values_types CASCADE;
