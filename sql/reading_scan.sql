CREATE FUNCTION pg_temp.shown(cell hfile_cell) RETURNS text
RETURN format('%s/%s:%s@%s %s "%s"', hfile_escape(cell.key), cell.family,
              hfile_escape(cell.qualifier), cell.ts, cell.kind, hfile_escape(cell.value));

-- Cells come by key, family and qualifier, and then newest first.
SELECT cardinality(hfile_agg('scan/order', '{}') WITHIN GROUP (ORDER BY k, f, q, v, ts, kind))
FROM (VALUES ('\x80'::bytea, 'a', 'q', 'high', 1, 'put'),
             ('r', 'b', 'q', 'old', 1, 'put'),
             ('r', 'b', 'q', 'new', 3, 'put'),
             ('r', 'b', 'q', NULL, 2, 'delete_version'),
             ('r', 'b', '', NULL, 0, 'delete_family'),
             ('r', 'ab', 'z', '', 1, 'put'),
             ('r\000', 'a', 'q', NULL, 1, 'delete_column'),
             ('r', 'a', 'zz', 'x', 1, 'put')) AS cells (k, f, q, v, ts, kind);
SELECT pg_temp.shown(c) FROM hfile_scan('scan/order') AS c;
SELECT pg_temp.shown(c) FROM hfile_get('scan/order', 'r') AS c;

-- Every column, with a time to live and without.  Whole rows survive being kept.
SELECT cells FROM hfile_export('scan/ttl', $$
    SELECT k, v AS "d:q", ttl AS ":ttl", 5 AS ":timestamp"
    FROM (VALUES ('a', 'longer', interval '90.5 s'), ('b', 'y', NULL)) AS t (k, v, ttl) $$);
SELECT key, family, qualifier, ts, kind, value, extract(epoch FROM ttl) FROM hfile_scan('scan/ttl');
SELECT pg_temp.shown(c) FROM unnest(ARRAY(SELECT hfile_scan_cells('scan/ttl', NULL, NULL))) AS c;
SELECT pg_temp.shown(c) FROM (SELECT hfile_get('scan/order', 'r') AS c) AS s ORDER BY c DESC;

-- A range includes its start and not its stop.  NULL or an empty key is no limit.
CREATE FUNCTION pg_temp.keys(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    keys text;
BEGIN
    EXECUTE 'SELECT string_agg(hfile_escape(key), '' '') FROM ' || call INTO keys;
    RETURN keys;
END $$;
SELECT count(*) FROM hfile_export('scan/keys', $$
    SELECT k, 1 AS "d:q" FROM unnest('{a,b,c,d,e,f}'::text[]) AS k $$, '{"splits": ["c", "e"]}');
SELECT arguments, pg_temp.keys(format('hfile_scan(''scan/keys'', %s)', arguments))
FROM (VALUES ($$'b'$$), ($$'b', 'e'$$), ($$'bb', 'ee'$$), ($$NULL, 'c'$$), ($$'', ''$$),
             ($$NULL, NULL$$), ($$'c', 'c'$$), ($$'e', 'b'$$), ($$'g'$$),
             ($$repeat('b', 40000), repeat('d', 40000)$$),
             ($$'b'::text, 'd'$$), ($$'b'::varchar$$), ($$'\x62'::bytea, 'd'$$),
             ($$NULL, '\x63'::bytea$$), ($$stop_key => 'c'$$), ($$stop_key => 'c'::text$$),
             ($$stop_key => 'c'::bytea$$), ($$start_key => 'e'::bytea$$)) AS t (arguments);
SELECT count(*) FROM hfile_scan('scan/keys'::text);
SELECT count(*) FROM hfile_scan('scan/keys'::varchar);
SELECT count(*) FROM hfile_scan('scan/keys'::text, 'c'::bytea);
SELECT key, pg_temp.keys(format('hfile_get(''scan/keys'', %s)', key))
FROM (VALUES ($$'a'$$), ($$'c'::text$$), ($$'\x66'::bytea$$), ($$'bb'$$), ($$'g'$$), ($$''$$),
             ($$NULL$$), ($$repeat('a', 40000)$$)) AS t (key);

-- Three families that roll at different rows, one of them sparse, in more files than stay open.
CREATE TABLE scan_source AS
SELECT ('k' || i * 7)::bytea AS key, family, md5(i || family)::bytea AS value
FROM generate_series(1, 3000) AS i, unnest('{a,b,c}'::text[]) AS family
WHERE family = 'a' OR (family = 'b' AND i % 3 = 0) OR (family = 'c' AND i % 500 = 0);
SELECT cardinality(hfile_agg('scan/many', jsonb_build_object(
           'max_file_size', '2kB', 'blocksize', 1024,
           'splits', ARRAY(SELECT 'k' || i FROM generate_series(10, 99) AS i)))
       WITHIN GROUP (ORDER BY key, family, 'q', value)) > 150 AS many_files
FROM scan_source;
SELECT ARRAY(SELECT (key, family, value) FROM hfile_scan('scan/many')) =
       ARRAY(SELECT (key, family, value) FROM scan_source ORDER BY key, family) AS equal;

-- One call site is rescanned for ranges in no order, and left early each time.
SELECT count(*) AS ranges, count(*) FILTER (WHERE
    ARRAY(SELECT (key, family, value) FROM hfile_scan('scan/many', low, high) LIMIT 25) =
    ARRAY(SELECT (key, family, value) FROM scan_source WHERE key >= low AND key < high
          ORDER BY key, family LIMIT 25)) AS equal
FROM (SELECT ('k' || i * 7919 % 2000)::bytea, ('k' || i * 7919 % 2000 + i % 4)::bytea
      FROM generate_series(1, 300) AS i) AS ranges (low, high);

-- Gets in no order find every row, and nothing between them.
SELECT count(*) AS found, count(s.key) AS right, (SELECT count(*) FROM scan_source) AS stored
FROM (SELECT 'k' || i FROM generate_series(1, 21000) AS i ORDER BY md5(i::text)) AS wanted (k)
CROSS JOIN LATERAL hfile_get('scan/many', k) AS g
LEFT JOIN scan_source AS s USING (key, family, value);

-- A family, a single file by the path that the export returned, and names that vary by row.
SELECT count(*) FROM hfile_scan('scan/many/c');
SELECT bool_and(cells = (SELECT count(*) FROM hfile_scan(path))) FROM hfile_files('scan/many');
SELECT name, (SELECT count(*) FROM hfile_get(name, 'a'))
FROM unnest('{scan/keys,scan/order,scan/ttl}'::text[]) AS name;

-- An empty export has no cells.  A missing one is an error.
SELECT count(*) FROM hfile_export('scan/empty', $$SELECT 'k', 1 AS "d:q" WHERE false$$);
SELECT (SELECT count(*) FROM hfile_scan('scan/empty')) AS scanned,
       (SELECT count(*) FROM hfile_get('scan/empty', 'k')) AS got,
       (SELECT count(*) FROM hfile_files('scan/empty')) AS files,
       (SELECT count(*) FROM hfile_verify('scan/empty')) AS problems;
SELECT * FROM hfile_scan('scan/nothing');
SELECT * FROM hfile_scan('../scan');
SELECT * FROM hfile_scan(NULL);
SELECT * FROM hfile_get(NULL, 'k');
SELECT * FROM hfile_files(NULL);
SELECT * FROM hfile_verify(NULL);

-- The runs of a series are read one by one, without their state.
SELECT run FROM hfile_sync('scan/series', $$SELECT 'a', 1 AS "d:q"$$);
SELECT run FROM hfile_sync('scan/series', $$SELECT 'b', 2 AS "d:q"$$, '{"max_deleted": 1}');
SELECT hfile_escape(key), kind FROM hfile_scan('scan/series/000002');
SELECT kind FROM hfile_get('scan/series/000001', 'a');
SELECT family, cells FROM hfile_files('scan/series/000002');
SELECT * FROM hfile_verify('scan/series/000002');
SELECT * FROM hfile_scan('scan/series');

-- hfile_files repeats what the export returned, and adds the settings that apply.
CREATE TEMP TABLE written AS
SELECT * FROM hfile_export('scan/settings', $$SELECT 'key', 1 AS "a:q", 2 AS "b:q", 3 AS "c:q"$$, '{
    "families": {"b": {"compression": "zstd", "compression_level": 7, "zstd_codec": "hbase",
                       "bloomfilter": "rowprefix_fixed_length", "bloom_prefix_length": 2},
                 "c": {"compression": "none", "data_block_encoding": "diff", "blocksize": 2048}}}');
SELECT family, compression, compression_level, zstd_codec, data_block_encoding, bloomfilter,
       bloom_prefix_length, blocksize
FROM hfile_files('scan/settings') NATURAL JOIN written ORDER BY family;

-- hfile_verify checks its splits as the option does.
SELECT * FROM hfile_verify('scan/keys', '{"",c,e}');
SELECT * FROM hfile_verify('scan/keys', '{e,c}');
SELECT * FROM hfile_verify('scan/keys', '{c,NULL}');

DROP TABLE scan_source;
