\pset format unaligned
\pset tuples_only on

-- Cells are stored in HBase's order, whatever order they come in.
SELECT family, rows, cells, deletes, min_ts, max_ts FROM unnest((
    SELECT hfile_agg('agg-order', '{}') WITHIN GROUP (ORDER BY k, f, q::bytea, v, ts, kind)
    FROM (VALUES
        ('r', 'f', 'b', 'b5', 5, 'put'), ('r', 'f', 'a', 'a5', 5, NULL),
        ('r', 'f', 'b', 'ignored', 4, 'DELETE_COLUMN'), ('r', 'f', NULL, NULL, 3, 'delete_family'),
        ('r', 'f', '', 'e6', 6, 'put'), ('r', 'f', '', NULL, 7, 'delete_family_version'),
        ('r', 'f', 'a', NULL, 6, 'delete_version'), ('r', 'f', 'a\000', 'a0', 1, 'put'),
        ('r', 'f', 'a\000\000', 'a00', 9, 'put'), ('r', 'f', 'a\001', 'a1', 9, 'put'),
        ('r', 'e', 'q', 'v1', 1, 'put'), ('r', 'e', 'q', 'v3', 3, 'put'), ('r', 'e', 'q', 'v2', 2, 'put'),
        ('R', 'f', 'q', NULL, 1, 'put')) AS cells (k, f, q, v, ts, kind)));
SELECT * FROM stored('agg-order');

-- The shortest form, over no rows and over some.
SELECT hfile_agg('agg-nothing') WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v') WHERE false;
SELECT cells, files FROM hfile_list() WHERE name = 'agg-nothing';
SELECT cells FROM unnest((
    SELECT hfile_agg('agg-short') WITHIN GROUP (ORDER BY i, 'f', i % 2 = 0, '') FILTER (WHERE i > 1)
    FROM generate_series(1, 3) AS i));
SELECT hfile_escape(key), hfile_escape(qualifier), length(value) FROM hfile_scan('agg-short');

-- The format applies to keys and values, never to qualifiers.  A timestamp may be a literal or NULL.
SELECT cells FROM unnest((
    SELECT hfile_agg('agg-binary', '{"format": "binary"}')
        WITHIN GROUP (ORDER BY 1::int2, 'f', 2, 3::int2, '2024-01-02 03:04:05+00')));
SELECT * FROM stored('agg-binary');
SELECT min_ts FROM unnest((
    SELECT hfile_agg('agg-null-ts', '{"timestamp": 5}') WITHIN GROUP (ORDER BY 1, 'f', 2, 3, NULL)));

-- Each group, and each call, writes its own export with its own options.
SELECT g, (a[1]).cells, (a[1]).min_ts, (b[1]).cells FROM (
    SELECT g,
           hfile_agg('agg-group/a' || g, jsonb_build_object('timestamp', g))
               WITHIN GROUP (ORDER BY i, 'f', 'q', i) AS a,
           hfile_agg('agg-group/b' || g) WITHIN GROUP (ORDER BY 'r', 'f', i, i) AS b
    FROM generate_series(1, 3) AS g, generate_series(1, g) AS i GROUP BY g ORDER BY g) AS s;
SELECT * FROM stored('agg-group/a2');

-- A row is replaced in every family of the input.
CREATE VIEW two_families (k, f) AS VALUES ('r1', 'f'), ('r2', 'f'), ('r3', 'g');
SELECT sum(cells) FROM unnest((
    SELECT hfile_agg('agg-replace', '{"replace_rows": true, "timestamp": 5}')
        WITHIN GROUP (ORDER BY k, f, 'q', 'v') FROM two_families));
SELECT * FROM stored('agg-replace');

-- Presorted input needs only its row keys in order.
SELECT rows, cells FROM unnest((
    SELECT hfile_agg('agg-presorted', '{"presorted": true, "timestamp": 5}')
        WITHIN GROUP (ORDER BY k, 'f', q, '')
    FROM (VALUES ('a', 'z'), ('a', 'y'), ('a', 'z'), ('b', 'x')) AS v (k, q)));
SELECT * FROM stored('agg-presorted');

SELECT failure('SELECT hfile_agg(' || call) FROM unnest(ARRAY[
    $$'refused') WITHIN GROUP (ORDER BY 1 DESC, 'f', 'q', 'v')$$,
    $$'refused') WITHIN GROUP (ORDER BY 1, 'f', 'q' DESC, 'v') WHERE false$$,
    $$'refused') WITHIN GROUP (ORDER BY k, f, 'q', 'v') FROM two_families GROUP BY ROLLUP (f)$$,
    $$'refused' || f) WITHIN GROUP (ORDER BY k, f, 'q', 'v') FROM two_families GROUP BY f HAVING count(*) > 1$$,
    $$NULL) WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v')$$,
    $$'refused', NULL) WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v')$$,
    $$'refused', '{"nuls": "skip"}') WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v') WHERE false$$,
    $$'agg-short') WITHIN GROUP (ORDER BY 1 / (2 - i), 'f', 'q', 'v') FROM generate_series(1, 2) AS i$$,
    $$'refused') WITHIN GROUP (ORDER BY NULL, 'f', 'q', 'v')$$,
    $$'refused') WITHIN GROUP (ORDER BY '', 'f', 'q', 'v')$$,
    $$'refused') WITHIN GROUP (ORDER BY 1, NULL, 'q', 'v')$$,
    $$'refused') WITHIN GROUP (ORDER BY 1, 'a:b', 'q', 'v')$$,
    $$'refused') WITHIN GROUP (ORDER BY 1, 'f', NULL, 'v')$$,
    $$'refused', '{}') WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v', 1.5::float8)$$,
    $$'refused', '{}') WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v', 1704164645)$$,
    $$'refused', '{}') WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v', 5, 'delete_colum')$$,
    $$'refused', '{}') WITHIN GROUP (ORDER BY 1, 'f', 'q', 'v', 5, 'delete_family')$$,
    $$'refused', '{"presorted": true, "replace_rows": true}')
        WITHIN GROUP (ORDER BY k, f, 'q', 'v') FROM two_families$$]) AS call;

-- Every kind of marker conflicts with a put of its timestamp, but only one that it would hide.
SELECT marker, target, failure(format($$
    SELECT hfile_agg('agg-marker', '{"overwrite": true}') WITHIN GROUP (ORDER BY 'r', f, q, 'v', 5, kind)
    FROM (VALUES ('f', 'q', 'put'), (%L, %L, %L)) AS v (f, q, kind); SELECT 1 / 0 $$,
    split_part(target, ':', 1), split_part(target, ':', 2), marker)) LIKE '23505 | cell "r/f:q@5"%'
FROM (VALUES ('delete_version', 'f:q'), ('delete_column', 'f:q'), ('delete_family', 'f:'),
             ('delete_family_version', 'f:'), ('delete_column', 'f:'), ('delete_family', 'e:'))
    AS v (marker, target);
