\pset format unaligned
\pset tuples_only on

-- Options are checked before the query runs: this one would divide by zero.
SELECT export_failure('SELECT 1 / 0, 1 AS "f:q"', options) FROM unnest(ARRAY[
    NULL, '[]', '"gz"', '{"compresion": "gz"}', '{"bloom": "row"}', '{"roll": "family", "ROLL": "family"}',
    '{"compression": "lzo"}', '{"compression": "gzip"}', '{"compression": 1}',
    '{"data_block_encoding": "fastdiff"}', '{"family": 1}', '{"presorted": "maybe"}',
    '{"compression_level": 9}', '{"compression_level": 1.5}',
    '{"compression": "lz4", "compression_level": 1}', '{"bloomfilter": "rowprefix_fixed_length"}',
    '{"blocksize": 0}', '{"blocksize": "17MB"}', '{"max_file_size": "ten gigs"}',
    '{"max_cell_size": "257MB"}', '{"ttl": 3600}', '{"ttl": "soon"}', '{"timestamp": 1704164645}',
    '{"timestamp": true}', '{"splits": "a,b"}', '{"splits": [1]}', '{"splits": ["b", "a"]}',
    '{"splits": ["a", "a"]}', '{"splits": ["", ""]}', '{"splits": ["\\x0g"]}', '{"full": true}',
    '{"families": ["f"]}', '{"families": {"f": "lz4"}}', '{"families": {"f": {"ttl": "1 day"}}}',
    '{"families": {"f": {"bloomfilter": "rowprefix_fixed_length"}}}', '{"families": {".f": {}}}'
]::jsonb[]) AS options;

-- Letter case does not matter, strings stand for numbers, and null is the default.
-- A family inherits what it does not set.
SELECT count(*) FROM hfile_export('settings', 'SELECT 1, 1 AS "a:", 1 AS "b:", 1 AS "c:"', '{
    "COMPRESSION": "ZSTD", "Compression_Level": "5", "blocksize": "16 kb", "splits": null, "presorted": "on",
    "families": {"b": {"compression": "gz", "BLOOMFILTER": "RowCol"},
                 "c": {"data_block_encoding": "prefix", "blocksize": 1024}}}');
SELECT family, compression, compression_level, data_block_encoding, bloomfilter, blocksize
FROM hfile_files('settings');

-- A file starts at each split key that has rows after it, in the families that have cells there.
SELECT family, region, hfile_escape(first_key), hfile_escape(last_key), rows, closed_by
FROM hfile_export('splits', $$
    SELECT chr(i), 1 AS "a:", CASE WHEN chr(i) = 'h' THEN 1 END AS "b:"
    FROM generate_series(ascii('a'), ascii('z')) AS i $$,
    '{"splits": ["", "g", "\\x6e", "n\\000", "n\\001", "t", "~"], "nulls": "skip"}');

-- A large family rolls alone, or takes the others with it.
CREATE VIEW uneven AS
SELECT lpad(i::text, 2, '0') AS k, repeat('x', 1000) AS "big:", 1 AS "small:"
FROM generate_series(1, 10) AS i;
SELECT family, hfile_escape(first_key), hfile_escape(last_key), closed_by
FROM hfile_export('roll-family', 'TABLE uneven',
    '{"max_file_size": 3000, "blocksize": 1000, "compression": "none"}');
SELECT family, hfile_escape(first_key), hfile_escape(last_key), closed_by
FROM hfile_export('roll-together', 'TABLE uneven',
    '{"max_file_size": 3000, "blocksize": 1000, "compression": "none", "roll": "together"}');

-- The loader takes 32 files for a family of a region, and no more.
CREATE FUNCTION tiny_files(name text, count int, splits jsonb) RETURNS bigint
RETURN (SELECT count(*) FROM hfile_export(name,
    'SELECT i + 100, 1 AS "f:a", 2 AS "f:b" FROM generate_series(1, $1) AS i',
    jsonb_build_object('max_file_size', 1, 'splits', splits), count));
SELECT tiny_files('files-32', 32, NULL);
SELECT tiny_files('files-40', 40, NULL);
SELECT tiny_files('files-40-split', 40, '["120"]');

-- A timestamp with a fraction of a millisecond is rounded down, as in a column.
SELECT min_ts FROM hfile_export('options-fraction', $$SELECT 1, 2 AS "f:q"$$,
    jsonb_build_object('timestamp', extract(epoch FROM timestamptz '2024-01-02 03:04:05.6789+00') * 1000));
