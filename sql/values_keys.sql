-- hfile_key joins the bytes of its parts.
SELECT hfile_escape(hfile_key('text', 42, '|', date '2024-01-02', '\x00ff'::bytea, true)) AS text,
       hfile_escape(hfile_key('binary', 42, '|', '\x00ff'::bytea, true)) AS binary;
SELECT hfile_key('binary', VARIADIC ARRAY[1, 2]::int2[]) AS elements,
       hfile_escape(hfile_key('binary', ARRAY[1, 2]::int2[])) AS one_part,
       hfile_key('text', VARIADIC '{}'::text[]) AS no_parts;
SELECT hfile_key('text', repeat('a', 1000), 1) = (repeat('a', 1000) || '1')::bytea AS long;
SELECT hfile_key('text', 1, NULL);
SELECT hfile_key('text', VARIADIC ARRAY['a', 'b', NULL]);
SELECT hfile_key('text', VARIADIC NULL::int[]);
SELECT hfile_key('A000001', 2);

-- hfile_salt puts the start of the key's MD5 before it.
SELECT hfile_escape(hfile_salt('A000001')) AS literal, hfile_escape(hfile_salt('A000001'::varchar, 3)) AS varchar,
       hfile_escape(hfile_salt('\x00ff'::bytea, 1)) AS bytea, hfile_salt(NULL) IS NULL AS "null";
SELECT bool_and(hfile_salt(key, digits) = (left(md5(key), digits) || key)::bytea) AS text,
       bool_and(hfile_salt(key::bytea, digits) = hfile_salt(key, digits)) AS bytea
FROM generate_series(0, 200) AS len, repeat('k', len) AS key, generate_series(1, 32) AS digits;
SELECT hfile_salt('k', 0);
SELECT hfile_salt('k', 33);

-- The shell's notation.
SELECT hfile_escape('\x001f205c617e7f80ff'), hfile_escape('') = '' AS empty;
SELECT hfile_unescape('\x80abc\xfF\X5cx41'), hfile_unescape('') AS empty;
SELECT bool_and(hfile_unescape(hfile_escape(int2send(i::int2))) = int2send(i::int2))
FROM generate_series(-32768, 32767) AS i;
SELECT hfile_unescape('a\x8');
SELECT hfile_unescape('\xg0');
SELECT hfile_unescape('\\x80');

SELECT oid::regprocedure, provolatile, proisstrict, proparallel FROM pg_proc
WHERE proname ~ '^hfile_(encode|decode|key|salt|splits|escape|unescape)$' ORDER BY oid::regprocedure::text COLLATE "C";
