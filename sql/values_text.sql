-- Each fast path of the text format gives what the cast to text gives.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, MDY';
SET IntervalStyle = 'postgres';
SET lc_monetary = 'C';
SELECT setseed(0.5);

CREATE FUNCTION pg_temp.check_text(query text, OUT compared boolean, OUT wrong text[])
LANGUAGE plpgsql AS $$
BEGIN
    -- A stored value is packed or toasted; a computed one is not.
    EXECUTE format('CREATE TEMP TABLE sample AS SELECT true AS pad, v FROM (%s) AS q(v)', query);
    EXECUTE format($q$
        WITH computed(v) AS MATERIALIZED (%s)
        SELECT count(v) > 0, (array_agg(v::text) FILTER (WHERE
                   hfile_encode(v) IS DISTINCT FROM convert_to(v::text, 'UTF8')
                   OR hfile_decode(hfile_encode(v), v)::text IS DISTINCT FROM v::text))[1:3]
        FROM (SELECT v FROM sample UNION ALL SELECT v FROM computed) AS s$q$, query)
    INTO compared, wrong;

    -- An export holds some types as datums while it sorts, and prints them afterwards.
    ALTER TABLE sample ADD k serial;
    BEGIN
        PERFORM hfile_export('text', 'SELECT k, v AS "f:v", pad AS "f:w" FROM sample');
        EXECUTE $q$
            SELECT $1 || (array_agg(v::text) FILTER (WHERE value IS DISTINCT FROM hfile_encode(v)))[1:3]
            FROM sample LEFT JOIN hfile_scan('text') ON key = hfile_encode(k) AND qualifier = 'v'$q$
        INTO wrong USING wrong;
        RAISE SQLSTATE 'UNDO0';
    EXCEPTION WHEN SQLSTATE 'UNDO0' THEN
    END;
    DROP TABLE sample;
END $$;

-- Random, with every length equally likely.
CREATE FUNCTION pg_temp.random_integer(bits integer) RETURNS bigint
RETURN ('x' || md5(random()::text))::bit(64)::bigint >> (64 - bits + (random() * (bits - 1))::int);

CREATE FUNCTION pg_temp.random_digits(most integer) RETURNS text
RETURN substr(translate(md5(random()::text) || md5(random()::text), 'abcdef', '000009'),
              1, (random() * most)::int);

CREATE TEMP VIEW many AS SELECT generate_series(1, 3000);
CREATE TEMP VIEW near_powers(n) AS
    SELECT sign * (round(base ^ power) + step)
    FROM unnest('{2, 10}'::numeric[]) AS base, generate_series(0, 70) AS power,
         generate_series(-1, 1) AS step, unnest('{-1, 1}'::int[]) AS sign;

SELECT name, result.* FROM (VALUES
    ('boolean', $$VALUES (true), (false)$$),
    ('smallint', $$SELECT generate_series(-32768, 32767, 5)::int2$$),
    ('integer', $$SELECT pg_temp.random_integer(32)::int4 FROM many$$),
    ('integer edges', $$SELECT n::int4 FROM near_powers WHERE n BETWEEN -2147483648 AND 2147483647$$),
    ('bigint', $$SELECT pg_temp.random_integer(64) FROM many$$),
    ('bigint edges', $$SELECT n::int8 FROM near_powers
                       WHERE n BETWEEN -9223372036854775808 AND 9223372036854775807$$),
    ('oid', $$SELECT n::int8::oid FROM near_powers WHERE n BETWEEN 0 AND 4294967295$$),
    ('money', $$SELECT (pg_temp.random_integer(64) * 0.01)::money FROM many$$),
    ('money edges', $$SELECT unnest('{0, -0.01, 999.99, 1000, 92233720368547758.07,
                                      -92233720368547758.08}'::money[])$$),
    ('real', $$SELECT ((random() - 0.5) * 10 ^ (random() * 70 - 33))::float4 FROM many$$),
    ('real edges', $$SELECT unnest('{0, -0, NaN, Infinity, -Infinity, 1e-45, -1.17549435e-38,
                                     3.4028235e38, 100000, 1e6, 0.0001, 0.00001}'::float4[])$$),
    ('double', $$SELECT (random() - 0.5) * 10 ^ (random() * 600 - 300) FROM many$$),
    ('double edges', $$SELECT unnest('{0, -0, NaN, Infinity, -Infinity, 5e-324, 1e14, 1e15, 0.1,
                            -2.2250738585072014e-308, 1.7976931348623157e308}'::float8[])$$),
    ('everyday real', $$SELECT ((random() - 0.5) * 10 ^ (random() * 27 - 20))::float4 FROM many$$),
    ('everyday double', $$SELECT (random() - 0.5) * 10 ^ (random() * 28 - 12) FROM many$$),
    ('real ties', $$SELECT (pg_temp.random_integer(24) * 0.5::float8 ^ (i % 30))::float4 FROM many AS m(i)$$),
    ('double ties', $$SELECT pg_temp.random_integer(53) * 0.5::float8 ^ (i % 60) FROM many AS m(i)$$),
    ('real near 2^n', $$SELECT (2::float8 ^ n * (1 + i * 0.5::float8 ^ 24))::float4
                        FROM generate_series(-70, 30) AS n, generate_series(-2, 4) AS i$$),
    ('double near 2^n', $$SELECT 2::float8 ^ n * (1 + i * 0.5::float8 ^ 53)
                          FROM generate_series(-40, 60) AS n, generate_series(-2, 4) AS i$$),
    ('short real', $$SELECT (pg_temp.random_integer(27) * 0.1 ^ (i % 9))::float4 FROM many AS m(i)$$),
    ('short double', $$SELECT (pg_temp.random_integer(54) * 0.1 ^ (i % 9))::float8 FROM many AS m(i)$$),
    ('real near powers', $$SELECT (n * 0.1 ^ i)::float4 FROM near_powers, generate_series(0, 7) AS i
                            WHERE abs(n) < 1e18$$),
    ('double near powers', $$SELECT (n * 0.1 ^ i)::float8 FROM near_powers, generate_series(0, 7) AS i
                            WHERE abs(n) < 1e18$$),
    ('numeric', $$SELECT format('%s0%s.%se%s', CASE WHEN random() < 0.5 THEN '-' END,
                                pg_temp.random_digits(25), pg_temp.random_digits(25),
                                ((random() - 0.5) ^ 5 * 12000)::int)::numeric FROM many$$),
    ('numeric powers', $$SELECT n * 0.001 FROM near_powers$$),
    ('numeric edges', $$SELECT unnest('{0, 0.000, -0.0, 0e-100, NaN, Infinity, -Infinity, 1e-63,
                            1e-64, 1e255, 1e256, -1e131071, 1e-16383, 0.00010}'::numeric[])$$),
    ('date', $$SELECT date '4714-11-24 BC' + abs(pg_temp.random_integer(31))::int FROM many$$),
    ('recent date', $$SELECT date '1900-01-01' + (random() * 80000)::int FROM many$$),
    ('date edges', $$SELECT unnest('{infinity, -infinity, 4714-11-24 BC, 0001-12-31 BC, 0001-01-01,
                            2000-02-29, 9999-12-31, 10000-01-01, 5874897-12-31}'::date[])$$),
    ('time', $$SELECT time '00:00' + round(random()::numeric * 86400, (random() * 6)::int)
                                     * interval '1 second' FROM many$$),
    ('time edges', $$SELECT unnest('{00:00, 24:00, 23:59:59.999999, 00:00:00.000001,
                                     00:00:10}'::time[])$$),
    ('timestamp', $$SELECT timestamp '2000-01-01'
                           + pg_temp.random_integer(58) * interval '1 microsecond' FROM many$$),
    ('timestamptz', $$SELECT timestamptz '2000-01-01'
                             + pg_temp.random_integer(58) * interval '1 microsecond' FROM many$$),
    ('timestamp edges', $$SELECT unnest('{infinity, -infinity, 4714-11-24 00:00 BC, epoch,
                            0001-12-31 23:59:59.5 BC, 294276-12-31 23:59:59.999999}'::timestamp[])$$),
    ('timestamptz edges', $$SELECT unnest('{infinity, -infinity, 4714-11-24 00:00 BC, epoch,
                            0001-12-31 23:59:59.5 BC, 294276-12-31 23:59:59.999999}'::timestamptz[])$$),
    ('interval', $$SELECT make_interval(months => pg_temp.random_integer(31)::int % (2 + i % 40),
                                        days => pg_temp.random_integer(31)::int * (i % 3 / 2))
                          + pg_temp.random_integer(53) * (i % 2) * interval '1 microsecond'
                   FROM many AS m(i)$$),
    ('interval edges', $$SELECT unnest('{0, 1 year 1 mon 1 day, -1 year +1 day -1 us, 99:00, 100:00,
                            -178956970 years -7 mons -2147483648 days -2562047788 hours,
                            178956970 years 7 mons 2147483647 days 2562047788 hours}'::interval[])$$),
    ('inet', $$SELECT set_masklen(inet '0.0.0.0' + (pg_temp.random_integer(32) & 4294967295),
                                  (random() * 32)::int) FROM many$$),
    ('inet edges', $$SELECT unnest('{::, ::1/0, ::ffff:1.2.3.4, 1:0:0:2:0:0:0:3/64,
                                     ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff}'::inet[])$$),
    ('cidr', $$SELECT unnest('{10/8, 0/0, 10.1.2.3, 2001:db8::/32}'::cidr[])$$),
    ('uuid', $$SELECT md5(random()::text)::uuid FROM many$$),
    ('text', $$SELECT repeat('ab ', generate_series(0, 100))$$),
    ('compressed text', $$SELECT repeat('ab', 20000)$$),
    ('external text', $$SELECT string_agg(md5(random()::text), '') FROM many$$),
    ('varchar', $$SELECT unnest('{"", " a "}'::varchar(5)[])$$),
    ('char', $$SELECT unnest('{"", " a ", "a b", abcde}'::char(5)[])$$),
    ('compressed char', $$SELECT 'a'::char(20000)$$),
    ('name', $$SELECT repeat('n', generate_series(0, 63))::name$$),
    ('json', $$SELECT json '{"b": 1,  "a": [1.0]}'$$)
) AS cases(name, query), pg_temp.check_text(query) AS result;

-- Enum labels are cached, more of them than the cache starts with.
DO $$ BEGIN
    EXECUTE format('CREATE TYPE pg_temp.label AS ENUM (%s, '''')',
                   (SELECT string_agg(quote_literal('l' || i), ',') FROM generate_series(1, 200) AS i));
END $$;
SELECT * FROM pg_temp.check_text('SELECT unnest(enum_range(NULL::pg_temp.label))');

-- The cache follows a rename.
DO $$
DECLARE
    v pg_temp.label := 'l1';
BEGIN
    FOR i IN 1..2 LOOP
        RAISE NOTICE '%', hfile_escape(hfile_encode(v));
        EXECUTE format('ALTER TYPE pg_temp.label RENAME VALUE %L TO %L', v, v || '+');
    END LOOP;
END $$;

-- A bytea is raw, also behind a domain; inside an array it is hex.
CREATE DOMAIN pg_temp.blob AS bytea;
SELECT hfile_encode('\x00ff'::bytea) AS raw, hfile_encode('\x00ff'::pg_temp.blob) AS domain,
       convert_from(hfile_encode(ARRAY['\x00ff'::bytea]), 'UTF8') AS in_array,
       hfile_encode('a literal') = 'a literal' AS literal, hfile_encode(NULL) IS NULL AS "null";

-- A user's cast to text is the type's text, and the cast from text reads it.
CREATE TYPE values_answer AS ENUM ('yes', 'no', 'silent');
CREATE FUNCTION values_print(a values_answer) RETURNS text
    RETURN CASE a WHEN 'yes' THEN 'Y' WHEN 'no' THEN 'N' END;
CREATE FUNCTION values_parse(t text) RETURNS values_answer
    RETURN CASE t WHEN 'Y' THEN values_answer 'yes' ELSE 'no' END;
CREATE CAST (values_answer AS text) WITH FUNCTION values_print;
CREATE CAST (text AS values_answer) WITH FUNCTION values_parse;
SELECT hfile_escape(hfile_encode('yes'::values_answer)), hfile_decode('Y', NULL::values_answer);
SELECT hfile_encode('silent'::values_answer);

-- So is one on a type that has a fast path, but the binary format does not use it.
BEGIN;
CREATE FUNCTION values_print(i int2) RETURNS text RETURN to_hex(i::int);
CREATE CAST (int2 AS text) WITH FUNCTION values_print(int2);
SELECT hfile_escape(hfile_encode(255::int2)), hfile_encode(255::int2, 'binary');
ROLLBACK;

SET client_min_messages = warning;
DROP TYPE values_answer CASCADE;
