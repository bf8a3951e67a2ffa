-- The benchmark's three tables.  In each export the row keys are unique and arrive in random order.
--
--   orders    twelve mixed columns; export orders_keyed, which puts a 12-byte hashed key before them
--   narrow    a short text key and one short value
--   readings  a long text key with shared prefixes, floats and timestamps
--
-- Run it with psql in an empty schema.  The variables orders_rows, narrow_rows and readings_rows set the sizes:
--   psql -v orders_rows=10000 -v narrow_rows=0 -v readings_rows=0 -f data.sql

\if :{?orders_rows} \else \set orders_rows 2000000 \endif
\if :{?narrow_rows} \else \set narrow_rows 8000000 \endif
\if :{?readings_rows} \else \set readings_rows 2000000 \endif

DO $$ BEGIN PERFORM setseed(0.42); END $$;

CREATE UNLOGGED TABLE orders (
    id bigint, customer int, qty int, price numeric(12,2), created timestamptz, ship date,
    paid bool, token uuid, status text, city text, sku text, note text);

WITH vocabulary AS (SELECT string_to_array(
    'the to and of a for in on at with please order deliver customer package leave door front back call before '
    'after morning evening weekend gift wrap fragile handle care invoice address office reception neighbour '
    'signature required express standard shipping return refund replace damaged missing item size colour black '
    'white blue large small medium urgent delayed warehouse stock supplier payment card confirmed pending review '
    'discount coupon applied loyalty member requested change cancel update phone email contact building floor '
    'apartment gate code parking behind garage porch monday tuesday friday holiday birthday message include '
    'receipt separate boxes combine previous shipment tracking number carrier customs declaration insurance value '
    'battery glass frozen keep upright dry thanks again quickly possible available otherwise notify manager '
    'approved credit account business quarterly contract sample', ' ') AS words)
INSERT INTO orders
SELECT g,
       (random() * 500000)::int,
       1 + (random() * 20)::int,
       (random() * random() * 5000)::numeric(12,2),
       timestamptz '2024-01-01 00:00+00' + (g::bigint * 15 + random() * 15) * interval '1 s',
       date '2024-01-02' + g / 5760 + (random() * 7)::int,
       random() < 0.8,
       md5(g::text)::uuid,
       (ARRAY['new', 'paid', 'shipped', 'delivered', 'returned'])[1 + floor(random() * 5)],
       (ARRAY['Berlin', 'Paris', 'London', 'Madrid', 'Shanghai', 'Tokyo', 'New York', 'Sao Paulo', 'Mumbai',
              'Lagos', 'Sydney', 'Toronto'])[1 + floor(random() * 12)],
       'SKU-' || lpad((random() * 99999)::int::text, 5, '0'),
       -- Naming i keeps the aggregate in the subquery, and naming g makes it run again for each row.
       left((SELECT string_agg(words[1 + floor(random() ^ 2 * cardinality(words)) + 0 * i], ' ')
             FROM generate_series(1, 26) i WHERE g > 0),
            60 + (random() * 60)::int)
FROM vocabulary, generate_series(1, :orders_rows) g;

CREATE VIEW orders_keyed AS SELECT int4send(hashint8(id)) || int8send(id) AS k, * FROM orders;

-- A key is D, three random letters of either case and the row's number.
CREATE UNLOGGED TABLE narrow AS
SELECT 'D' || chr(65 + r % 26 + 32 * (r / 26 % 2))
           || chr(65 + r / 52 % 26 + 32 * (r / 1352 % 2))
           || chr(65 + r / 2704 % 26 + 32 * (r / 70304 % 2))
           || lpad(g::text, greatest(7, length(g::text)), '0') AS k,
       'v' || (random() * 9999999)::int AS v
FROM (SELECT g, floor(random() * 140608)::int AS r FROM generate_series(1, :narrow_rows) g) s;

-- A key is about 70 bytes: tenant-000017/plant-rotterdam/line-07/sensor-00412/20240101T000321.500
CREATE UNLOGGED TABLE readings AS
SELECT format('tenant-%s/plant-%s/line-%s/sensor-%s/%s',
              lpad((sensor % 40)::text, 6, '0'),
              (ARRAY['rotterdam', 'singapore', 'houston', 'antwerp', 'busan'])[1 + sensor / 40 % 5],
              lpad((sensor / 200 % 12)::text, 2, '0'),
              lpad(sensor::text, 5, '0'),
              to_char(measured, 'YYYYMMDD"T"HH24MISS.MS')) AS k,
       measured,
       (measured + random() * interval '30 s') AT TIME ZONE 'UTC' AS received,
       round((random() * 120 - 20)::numeric, 2)::float8 AS temperature,
       90000 + random() * 20000 AS pressure,
       (random() * 100)::float4 AS humidity,
       (random() - 0.5) * 10 ^ (-8 * random()) AS drift
FROM (SELECT floor(random() * 20000)::int AS sensor, timestamp '2024-01-01' + g * interval '500 ms' AS measured
      FROM generate_series(1, :readings_rows) g) s;

VACUUM (FREEZE, ANALYZE) orders, narrow, readings;
