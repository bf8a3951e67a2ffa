-- The sweep's tables, which share no shape with the three that the targets name.
-- The psql variable "cells", a multiple of 6,000, is the number of values in each, unless its comment says otherwise.

DO $$ BEGIN PERFORM setseed(0.17); END $$;

-- Eight cells a row, and the same cells as jsonb objects and as tuples.
CREATE UNLOGGED TABLE events AS
SELECT left(md5(g::text), 16) AS k,
       (random() * 1e12)::bigint AS account,
       (random() * 500)::smallint AS code,
       (random() * 2000 - 1000)::numeric(10,4) AS amount,
       random() AS score,
       random() < 0.3 AS mobile,
       timestamptz '2025-06-01 00:00+00' + random() * interval '90 days' AS seen,
       (ARRAY['view', 'click', 'search', 'basket', 'checkout'])[1 + floor(random() * 5)] AS action,
       '/catalog/' || (random() * 300)::int || '/item/' || (random() * 99999)::int AS page
FROM generate_series(1, :cells / 8) g;

CREATE UNLOGGED TABLE documents AS SELECT k, to_jsonb(events) - 'k' AS body FROM events;

CREATE UNLOGGED TABLE event_cells AS
SELECT k, key AS q, value AS v, abs(hashtext(k) % 1000) AS bucket FROM documents, jsonb_each_text(body);

-- One cell a row, under keys of each kind.
CREATE UNLOGGED TABLE counted AS
SELECT 'row' || lpad(g::text, 9, '0') AS ascending, 'row' || lpad((:cells - g)::text, 9, '0') AS descending,
       g::bigint AS id, (random() * 1e6)::int AS v
FROM generate_series(1, :cells) g;

CREATE UNLOGGED TABLE shuffled AS SELECT ascending AS k, v FROM counted ORDER BY random();

CREATE UNLOGGED TABLE uuids AS SELECT md5(ascending)::uuid AS k, v FROM counted;

CREATE UNLOGGED TABLE prefixed AS
SELECT 'https://www.example.com/departments/home-and-garden/furniture/living-room/sofas/reviews/' || k AS k, v
FROM shuffled;

-- Half as many values, of types that only their own output functions can print.
CREATE UNLOGGED TABLE uncommon AS
SELECT k, ARRAY[code, code + 1, code + 2] AS codes, '10.0.0.0'::inet + account % 1000000 AS address,
       code * interval '1 minute' AS waited, jsonb_build_object('action', action) AS detail
FROM events;

-- 100 families of one column, and the same cells as tuples.
SELECT string_agg(format('(random() * 1e6)::int AS "f%s:v"', i), ', ') AS columns FROM generate_series(1, 100) i \gset
CREATE UNLOGGED TABLE families AS SELECT left(md5(g::text), 16) AS k, :columns FROM generate_series(1, :cells / 100) g;

CREATE UNLOGGED TABLE family_cells AS
SELECT k, split_part(key, ':', 1) AS family, value::int AS v
FROM families, jsonb_each_text(to_jsonb(families) - 'k');

-- 300 columns, of which 19 in 20 are NULL, and the same values as tuples.
SELECT string_agg(format('CASE WHEN (g + %s) %% 20 = 0 THEN (random() * 1e6)::int END AS c%1$s', i), ', ') AS columns
FROM generate_series(1, 300) i \gset
CREATE UNLOGGED TABLE sparse AS SELECT left(md5(g::text), 16) AS k, :columns FROM generate_series(1, :cells / 300) g;

CREATE UNLOGGED TABLE sparse_cells AS
SELECT k, key AS q, value::int AS v FROM sparse, jsonb_each_text(to_jsonb(sparse) - 'k');

-- One 100 kB value for every 2,000 cells, which PostgreSQL compresses and stores out of line.
CREATE UNLOGGED TABLE toasted AS
SELECT left(md5(g::text), 16) AS k,
       (SELECT string_agg('<item id="' || left(md5(g || '.' || i), 12) || '" state="in stock" count=1>', E'\n')
        FROM generate_series(1, 2000) i) AS v
FROM generate_series(1, :cells / 2000) g;

VACUUM (FREEZE, ANALYZE) events, documents, event_cells, counted, shuffled, uuids, prefixed, uncommon,
                         families, family_cells, sparse, sparse_cells, toasted;
