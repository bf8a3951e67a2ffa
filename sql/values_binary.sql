-- The binary format, and hfile_decode.  test/hbase compares the bytes with HBase's own.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, MDY';
SELECT setseed(0.25);

SELECT * FROM (VALUES
    ('true', hfile_encode(true, 'binary')),
    ('false', hfile_encode(false, 'BINARY')),
    ('smallint -2', hfile_encode(-2::int2, 'binary')),
    ('integer 258', hfile_encode(258, 'binary')),
    ('bigint -1', hfile_encode(-1::int8, 'binary')),
    ('real 1', hfile_encode(1::float4, 'binary')),
    ('double -0', hfile_encode('-0'::float8, 'binary')),
    ('computed real NaN', hfile_encode('inf'::float4 - 'inf', 'binary')),
    ('computed double NaN', hfile_encode('inf'::float8 - 'inf', 'binary')),
    ('1.50', hfile_encode(1.50, 'binary')),
    ('0.0', hfile_encode(0.0, 'binary')),
    ('-1.28', hfile_encode(-1.28, 'binary')),
    ('-1.29', hfile_encode(-1.29, 'binary')),
    ('2^63', hfile_encode(9223372036854775808, 'binary')),
    ('-2^63', hfile_encode(-9223372036854775808::numeric, 'binary')),
    ('1970-01-02', hfile_encode(date '1970-01-02', 'binary')),
    ('a microsecond before 1970', hfile_encode(timestamp '1969-12-31 23:59:59.999999', 'binary')),
    ('a second into 1970', hfile_encode(timestamptz '1970-01-01 01:00:01+01', 'binary')),
    ('a domain over integer', hfile_encode(1::information_schema.cardinal_number, 'binary')),
    ('oid 1, as text', hfile_encode(1::oid, 'binary')),
    ('an array, as text', hfile_encode(ARRAY[1], 'binary'))
) AS cases(value, bytes);

-- The format may change from row to row.
SELECT format, hfile_encode(7::int2, format), hfile_decode('12', NULL::int2, format)
FROM unnest('{text, binary, Text}'::text[]) AS format;

-- Values that the format cannot hold, and formats that do not exist.
SELECT hfile_encode('NaN'::numeric, 'binary');
SELECT hfile_encode('-Infinity'::numeric, 'binary');
SELECT hfile_encode('infinity'::date, 'binary');
SELECT hfile_encode('-infinity'::timestamptz, 'binary');
SELECT hfile_encode(1, 'bin');
SELECT hfile_decode('1', NULL::int, NULL);

CREATE FUNCTION pg_temp.survives(v anyelement) RETURNS boolean LANGUAGE sql AS
$$ SELECT hfile_decode(hfile_encode(v, 'binary'), v, 'binary')::text = v::text $$;

SELECT bool_and(pg_temp.survives(n)) AS bigint, bool_and(pg_temp.survives((n >> 32)::int4)) AS integer,
       bool_and(pg_temp.survives((n >> 48)::int2)) AS smallint,
       bool_and(pg_temp.survives(n / 7::float8)) AS double, bool_and(pg_temp.survives(1 / n::float4)) AS real,
       bool_and(pg_temp.survives(format('%se%s', n >> i % 64, i % 90 - 60)::numeric)) AS numeric,
       bool_and(pg_temp.survives(date '2000-01-01' + (n >> 42)::int)) AS date,
       bool_and(pg_temp.survives(date_trunc('milliseconds', to_timestamp((n >> 16) / 1000.0)))) AS timestamp
FROM (SELECT i, ('x' || md5(random()::text))::bit(64)::bigint FROM generate_series(1, 2000) AS i) AS s(i, n);

SELECT pg_temp.survives(('-' || repeat('9', 131072) || '.' || repeat('9', 16383))::numeric) AS widest,
       pg_temp.survives(1e-16383) AS least, pg_temp.survives(0e-30) AS zero,
       pg_temp.survives(date '4714-11-24 BC') AND pg_temp.survives(date '5874897-12-31') AS dates,
       pg_temp.survives(timestamp '4714-11-24 BC')
           AND pg_temp.survives(timestamp '294276-12-31 23:59:59.999') AS timestamps;

-- What Java writes and we do not: a negative scale, and any byte for true.
SELECT hfile_decode('\xfffffffd0c', NULL::numeric, 'binary'), hfile_decode('\x01', NULL::bool, 'binary');

-- Bad bytes.
SELECT hfile_decode('\x0000000000000001', NULL::int4, 'binary');
SELECT hfile_decode('', NULL::bool, 'binary');
SELECT hfile_decode('\x00000002', NULL::numeric, 'binary');
SELECT hfile_decode('\x8000000001', NULL::numeric, 'binary');
SELECT hfile_decode('12345.67', NULL::numeric, 'binary');
SELECT hfile_decode('\x00000000'::bytea || repeat('a', 1000000)::bytea, NULL::numeric, 'binary');
SELECT hfile_decode('\x0000000000000001', NULL::date, 'binary');
SELECT hfile_decode('\x7fffffffffffffff', NULL::date, 'binary');
SELECT hfile_decode('\x8000000000000000', NULL::timestamptz, 'binary');
SELECT hfile_decode('\x6100', NULL::text);
SELECT hfile_decode('\xff', NULL::text);
SELECT hfile_decode('one', NULL::int);

-- Type modifiers and domains are applied.
CREATE DOMAIN pg_temp.price AS numeric(5, 2) NOT NULL CHECK (VALUE > 0);
SELECT hfile_decode('\x0000000001', 1::pg_temp.price, 'binary') AS price,
       hfile_decode('1', NULL::numeric(3, 1)) AS scaled, hfile_decode(NULL, NULL::int) IS NULL AS "null";
\set VERBOSITY sqlstate
SELECT hfile_decode('-1', 1::pg_temp.price);
SELECT hfile_decode(NULL, 1::pg_temp.price);
SELECT hfile_decode('abcd', NULL::varchar(3));
