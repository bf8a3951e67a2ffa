# The readers on files that are no exports, on damaged ones, and beside other sessions.
use strict;
use warnings FATAL => 'all';

use HFileTest::Files qw(put_file copy_file edit_file flip_byte);
use HFileTest::Node qw(seed);
use Test::More;

my $node = HFileTest::Node->create('main');
my $seed = seed();

# Files that overlap at random, in two families, as in a region's folder.
$node->sql(<<"END");
SELECT setseed($seed / 2.0^31);
CREATE TABLE cells AS
SELECT ('k' || floor(start + random() * width))::bytea AS key, (ARRAY['a', 'b'])[file % 2 + 1] AS family,
       floor(random() * 3)::text::bytea AS qualifier, file * 1000 + i AS ts, file
FROM (SELECT file, 1000 + random() * 900 AS start, random()^3 * 900 AS width FROM generate_series(1, 40) file) files,
     generate_series(1, 100) i;
END
for my $file ($node->rows(<<'END'))
SELECT (hfile_agg('part' || file, '{"blocksize": 1024}') WITHIN GROUP (ORDER BY key, family, qualifier, key, ts))[1].*
FROM cells GROUP BY file
END
{
	copy_file($file->{path}, $node->directory('region', $file->{path} =~ m{(\w+/\w+)$}));
}
my $columns = '(key, family, qualifier, ts)';
my $order = 'ORDER BY key, family, qualifier, ts DESC';
is($node->sql("SELECT ARRAY(SELECT $columns FROM hfile_scan('region')) = ARRAY(SELECT (key, family, qualifier, ts::bigint) FROM cells $order)"),
	't', 'overlapping files merge');
is($node->sql(<<"END"), '200|200', 'so do ranges and gets');
SELECT count(*) FILTER (WHERE ARRAY(SELECT $columns\::text FROM hfile_scan('region', low, high)) =
                              ARRAY(SELECT $columns\::text FROM cells WHERE key >= low AND key < high $order)),
       count(*) FILTER (WHERE ARRAY(SELECT $columns\::text FROM hfile_get('region', low)) =
                              ARRAY(SELECT $columns\::text FROM cells WHERE key = low $order))
FROM (SELECT ('k' || 990 + i * 397 % 1100)::bytea, ('k' || 990 + i * 397 % 1100 + i % 30)::bytea
      FROM generate_series(1, 200) i) ranges (low, high)
END
is($node->sql("SELECT count(*) FROM hfile_scan('region/a')"), 2000, "a family's folder reads alone");

# With no manifest, hfile_files gives what the file records.
my $query = q{SELECT 100000 + i, md5(i::text) AS "d:q" FROM generate_series(1, 40000) i};
my ($written) = $node->export('plain', $query, { timestamp => 5, compression => 'zstd', zstd_codec => 'hbase' });
copy_file($written->{path}, $node->directory('copy'));
is_deeply(
	[ $node->rows("SELECT * FROM hfile_files('copy')") ],
	[ { %$written, path => $node->directory('copy'),
			compression => 'zstd', zstd_codec => 'hbase', data_block_encoding => 'fast_diff', bloomfilter => 'row',
			map { $_ => undef } qw(region rows deletes raw_bytes closed_by compression_level bloom_prefix_length blocksize)
		} ],
	'hfile_files on a single file');

# A missing or cut file is an error, once the scan needs it.
my @files = $node->export('three', $query, { splits => [ '110000', '120000' ] });
my $count = "SELECT count(*) FROM hfile_scan('three'";
rename $files[1]{path}, $node->directory('moved');
like($node->messages("$count)"), qr/58P01: could not open file "\Q$files[1]{path}\E".*manifest lists it/s, 'a missing file');
like($node->messages("SELECT hfile_get('three', '110000')"), qr/58P01/, 'a get in a missing file');
is($node->sql("$count, NULL, '110000')"), 9999, 'a range before it skips it');
is($node->sql("$count, '120000')"), 20001, 'a range after it skips it');
is($node->sql("SELECT count(*) FROM (SELECT FROM hfile_scan('three') LIMIT 9999) s"), 9999, 'so does LIMIT');
put_file($files[1]{path}, 'cut');
like($node->messages("$count)"), qr/XX001: file "\Q$files[1]{path}\E" has 3 bytes/, 'a cut file');

flip_byte($files[2]{path}, 200_000);
my ($offset) = $node->messages("$count, '120000')") =~ /XX001: could not read HFile "\Q$files[2]{path}\E" at offset (\d+)/;
ok($offset > 130_000 && $offset <= 200_000, "a damaged block gives its file and offset");
is($node->sql("SELECT max(file_offset) FROM hfile_verify('$files[2]{path}')"), $offset, 'hfile_verify gives the same');
is($node->sql("$count, '139000')"), 1001, 'a scan seeks past the damage');
truncate $node->directory('three/_manifest.json'), 10;
like($node->messages("$count)"), qr/XX001: the manifest of .* is damaged/, 'a damaged manifest');

# What we cannot read is refused by name.  The trailer is a magic, a length and a protobuf message.
sub add_trailer_field
{
	my ($field) = @_;
	my $length = ord substr $_, -4088, 1;
	BAIL_OUT('the trailer is longer than expected') if $length + length $field > 127;
	substr($_, -4087 + $length, length $field) = $field;
	substr($_, -4088, 1) = chr($length + length $field);
	return;
}
my %refused = (
	encrypted => sub { add_trailer_field("\x6a\x03key") },
	LZO => sub { add_trailer_field("\x60\x00") },
	'version 2' => sub { $_ .= pack 'a208 N', 'TRABLK"$', 2 });
for my $feature (sort keys %refused)
{
	copy_file($written->{path}, $node->directory('refused'));
	edit_file($node->directory('refused'), $refused{$feature});
	like($node->messages("SELECT * FROM $_"), qr/0A000: could not read HFile .*\nDETAIL: .*$feature/i, "$feature: $_")
	  for "hfile_scan('refused')", "hfile_get('refused', 'k')", "hfile_files('refused')";
	like($node->sql("SELECT problem FROM hfile_verify('refused')"), qr/$feature/i, "$feature: hfile_verify");
}

# Text keys are UTF-8, and families are text, in a database of another encoding.
$node->sql("CREATE DATABASE latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
is($node->safe_psql('latin', <<'END'), "1\n\\xC3\\xA9|233\n1\n233", 'LATIN1');
CREATE EXTENSION hfile_export;
SELECT cardinality(hfile_agg('latin') WITHIN GROUP (ORDER BY chr(233), chr(233), 'q', 'v'));
SELECT hfile_escape(key), ascii(family) FROM hfile_get('latin', chr(233));
SELECT count(*) FROM hfile_scan('latin', chr(233), chr(234));
SELECT ascii(family) FROM hfile_files('latin');
END

# A call site that has an export open sees another session overwrite it.
my $export = q{SELECT count(*) FROM hfile_export('shared', 'SELECT 1, $1 AS "d:q"', '{"overwrite": true}', %s)};
$node->sql(sprintf $export, 1);
local @ENV{qw(PGHOST PGPORT)} = ($node->host, $node->port);
put_file($node->basedir . '/overwrite.sql', sprintf $export, 2);
is($node->sql(<<"END"), "1\n2", 'an overwritten export is not served');
BEGIN;
DECLARE gets CURSOR FOR SELECT (SELECT hfile_escape(value) FROM hfile_get('shared', k)) FROM unnest('{1,1}'::text[]) k;
FETCH gets;
\\! psql -X -o /dev/null -d postgres -f '@{[ $node->basedir ]}/overwrite.sql'
FETCH gets;
END

# Descriptors, threads and memory return after every way that a read can end.
$node->export('wide', q{SELECT 1000 + i, 1 AS "d:q" FROM generate_series(1, 1000) i}, { splits => [ map { "$_" } 1002 .. 2000 ] });
$node->export('long', $query);
copy_file($files[2]{path}, $node->directory('damaged'));
$node->sql(<<'END');
CREATE FUNCTION held(OUT descriptors bigint, OUT threads bigint, OUT contexts bigint) LANGUAGE sql AS $$
    SELECT (SELECT count(*) FROM pg_ls_dir('/proc/self/fd')), (SELECT count(*) FROM pg_ls_dir('/proc/self/task')),
           (SELECT count(*) FROM pg_backend_memory_contexts WHERE name LIKE 'hfile\_export%') $$;
CREATE FUNCTION read_every_way() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    query text;
BEGIN
    PERFORM FROM hfile_scan('long') LIMIT 30000;
    PERFORM FROM generate_series(1, 3) i, LATERAL (SELECT FROM hfile_scan('long', '1' || i) LIMIT 9000) s;
    PERFORM FROM generate_series(1001, 1200) i, hfile_get('wide', i::text);
    PERFORM FROM hfile_verify('long'), hfile_files('region');
    FOREACH query IN ARRAY ARRAY[
        'SELECT count(*) FROM hfile_scan(''damaged'')', 'SELECT hfile_files(''refused'')',
        'SELECT sum(1 / (key <> ''130000'')::int) FROM hfile_scan(''long'')'] LOOP
        BEGIN
            EXECUTE query;
            RAISE 'no error from %', query;
        EXCEPTION WHEN data_corrupted OR feature_not_supported OR division_by_zero THEN
        END;
    END LOOP;
END $$;
END
my @held = grep { $_ ne '' } split /\n/, $node->sql(<<'END');
SELECT read_every_way();
BEGIN;
SELECT held();
SELECT held();
SELECT read_every_way() FROM generate_series(1, 5);
SELECT held();
END
like($held[1], qr/^\(\d+,\d+,0\)$/, 'nothing is left of earlier reads');
is($held[2], $held[1], 'nor within a transaction, after LIMIT, rescans and errors');

my @open = split /\n/, $node->sql(<<'END');
BEGIN;
DECLARE cells CURSOR FOR SELECT FROM hfile_scan('wide');
MOVE 900 IN cells;
SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'hfile_export file';
CLOSE cells;
DECLARE gets CURSOR FOR SELECT FROM generate_series(1001, 2000) i, hfile_get('wide', i::text);
MOVE 900 IN gets;
SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'hfile_export file';
END
is_deeply(\@open, [ 1, 65 ], 'of 1,000 files a scan keeps one open, and gets a bounded number');

for my $call ("hfile_scan('long', i::text)", "hfile_get('long', i::text)", "hfile_verify('long', ARRAY[i::text::bytea])")
{
	like($node->messages("SET statement_timeout = 200; SELECT count(*) FROM (SELECT generate_series(100000, 1e12)) g (i), $call"),
		qr/57014/, "$call can be cancelled");
}

done_testing();
