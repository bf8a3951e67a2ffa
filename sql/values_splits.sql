CREATE FUNCTION pg_temp.shown(keys bytea[]) RETURNS text
RETURN (SELECT string_agg('<' || hfile_escape(key) || '>', ' ') FROM unnest(keys) AS key);

-- Even splits.  test/hbase compares them with RegionSplitter's.
SELECT algorithm, regions, pg_temp.shown(hfile_splits(regions, algorithm))
FROM (VALUES ('hex', 3), ('HEX', 4), ('HexStringSplit', 2), ('decimal', 3), ('uniform', 3),
             ('uniform', 2)) AS cases(algorithm, regions);
SELECT hfile_splits(1, 'uniform'), cardinality(hfile_splits(1000000, 'decimal'));
SELECT hfile_splits(0, 'hex');
SELECT hfile_splits(1000001, 'hex');
SELECT hfile_splits(4, 'md5');

-- Every form of one listing gives the same keys, with each line ending, with
-- blank lines, and with a byte-order mark where the database can hold one.
CREATE TEMP TABLE forms (form text, listing text);
INSERT INTO forms VALUES
('a splits file', $$ \x00
a "b", #{c}
\x80\xFF
$$),
('lower-case escapes, no last newline', $$ \x00
a "b", #{c}
\x80\xff$$),
('unsorted', $$\x80\xFF
\x20\x00
a "b", #{c}$$),
('a whole session', $$HBase Shell
Use "help" to get list of supported commands.
Took 0.0011 seconds
hbase:001:0> list
TABLE
t
=> ["t"]
hbase:002:0> get_splits 't'
Total number of splits = 4
 \x00
a "b", #{c}
\x80\xFF
Took 0.0120 seconds$$ || '    ' || $$
=> [" \\x00", "a \"b\", \#{c}", "\\x80\\xFF"]
hbase:003:0> $$),
('an old shell', $$hbase(main):001:0> get_splits 't'
Total number of splits = 4

=> [" \\x00", "a \"b\", \#{c}", "\\x80\\xFF"]$$),
('hbase shell -n', $$get_splits 't'
Total number of splits = 4
 \x00
a "b", #{c}
\x80\xFF
Took 0,5 seconds
 \x00
a "b", #{c}
\x80\xFF$$),
('indented', $$    Total number of splits = 4
     \x00
    a "b", #{c}
    \x80\xFF
    => [" \\x00", "a \"b\", \#{c}", "\\x80\\xFF"]
$$),
('from the first key on', $$ \x00
a "b", #{c}
\x80\xFF
Took 0.0120 seconds
hbase(main):002:0>$$),
('the echo, wrapped', $$=>
[" \\x00",
 "a \"b\", \#{c}",
 "\\x80\\xFF"]$$);

SELECT form, string_agg(DISTINCT pg_temp.shown(hfile_splits(mark || replace(listing, E'\n', ending))), ' or ')
FROM forms, unnest(ARRAY[E'\n', E'\r\n', E'\r', E'\n\n', E'\r\n \t\r\n']) AS ending,
     unnest(ARRAY['', CASE WHEN getdatabaseencoding() IN ('UTF8', 'SQL_ASCII')
                           THEN convert_from('\xefbbbf', 'UTF8') ELSE '' END]) AS mark
GROUP BY form ORDER BY form COLLATE "C";

-- A table of one region.
SELECT hfile_splits(''), hfile_splits('=> []'), hfile_splits(E'Total number of splits = 1\nTook 0.1 seconds');

-- The echo settles what plain lines cannot.
SELECT pg_temp.shown(hfile_splits(E'a \n=> ["a "]')), pg_temp.shown(hfile_splits('=> ["a,b"]'));

-- Printed keys read back, the ones that start with a space too.
SELECT bool_and(keys = hfile_splits((SELECT string_agg(hfile_escape(key), E'\n') FROM unnest(keys) AS key)))
FROM unnest('{2, 8, 16, 256, 1024}'::int[]) AS regions, hfile_splits(regions, 'uniform') AS keys;

-- Text that could mean two things.
SELECT hfile_splits(E'a\r\n\r\nb \r\nc');
SELECT hfile_splits(E'  a\n  b');
SELECT hfile_splits(E'a\n  b\n  c');
SELECT hfile_splits('a,b,c');
SELECT hfile_splits(E'a;\nb;\nc');
SELECT hfile_splits(E'"a"\n"b"');
SELECT hfile_splits($$['a', 'b']$$);
SELECT hfile_splits(E'a\tb');
SELECT hfile_splits(E'a\nb\n=> ["a", "c"]');

-- Text that is cut short, or is no listing.
SELECT hfile_splits(E'Total number of splits = 4\na\nb');
SELECT hfile_splits('=> ["a", "b');
SELECT hfile_splits('=> ["a", "b"');
SELECT hfile_splits('=> ["a\');
SELECT hfile_splits('=> ["", "a"]');
SELECT hfile_splits(E'hbase:001:0> get_splits ''t''\n\nERROR: Unknown table t!');
SELECT hfile_splits(E'Total number of splits = 2\na\nTotal number of splits = 2\nb');
SELECT hfile_splits(E'=> ["a"]\n=> ["b"]');
SELECT hfile_splits(E'a\nb\n\\x61');
SELECT hfile_splits(E'a\n\\\\x80');
SELECT hfile_splits(repeat('k', 32768));
