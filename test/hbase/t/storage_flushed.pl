# We read the files of a live table as HBase does: flushed, bulk-loaded, overlapping and compacted.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(seed);
use HFileTest::Storage qw(cover family_of framings use_codec);
use List::Util qw(uniq);
use Test::More;

seed;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

my ($codecs) = framings($hbase);
my @settings = cover(@$codecs);
my @families = map { family_of($_) } @settings;
my @kinds = (('put') x 8, qw(delete_version delete_column delete_family delete_family_version));

sub family_settings
{
	my ($setting) = @_;
	return {
		(map { $_ => $setting->{$_} } qw(compression data_block_encoding bloomfilter)),
		'RowPrefixBloomFilter.prefix_length' => 2,
		blocksize => 1024,
		compress_tags => 'true',
		keep_deleted_cells => 'true',
		versions => 1000
	};
}

sub pick { return $_[ rand @_ ]; }

# Few keys, so that files overlap.  Each round has timestamps of its own.
sub random_cell
{
	my ($round) = @_;
	my $kind = pick(@kinds);

	return {
		key => join('', map { pick("\0", "\x7f", "\x80", "\xff") } 0 .. rand 3),
		family => pick(@families),
		qualifier => $kind =~ /family/ ? '' : pick('', 'a', "a\0", "a\0\0"),
		ts => 10 + 3 * int(rand 4) + $round,
		kind => $kind,
		value => $kind eq 'put' ? 'v' x rand 100 : ''
	};
}

sub identity
{
	my ($cell) = @_;
	return join ' ', unpack('H*', $cell->{key}), $cell->{family}, unpack('H*', $cell->{qualifier}),
	  @$cell{qw(ts kind)};
}

sub in_hbase
{
	return [ map { identity($_) . " $_->{value}" } $hbase->scan('flushed', raw => 1, @_) ];
}

sub in_sql
{
	my ($from) = @_;
	return [ split /\n/, $node->sql(<<~"SQL") =~ s/\|$//mgr ];
		SELECT concat_ws(' ', encode(key, 'hex'), family, encode(qualifier, 'hex'), ts, kind,
			convert_from(value, 'UTF8')) || '|'
		FROM (SELECT c.key, family, qualifier, ts, kind, coalesce(value, '') AS value FROM $from) cells
		SQL
}

# Copies the table's files, of which each family has this many, and compares the two readings.
sub reads_alike
{
	my ($name, $files) = @_;
	$hbase->call('copy_out', table => 'flushed', folder => $node->directory($name));
	my $all = in_hbase();
	my $keys = join ',', map { "'\\x$_'" } uniq map { /^(\w+)/ } @$all;

	is_deeply(in_sql("hfile_scan('$name') c"), $all, "$name: scan");
	is_deeply(
		in_sql("hfile_scan('$name', '\\x7f80'::bytea, '\\x8080'::bytea) c"),
		in_hbase(start => "\x7f\x80", stop => "\x80\x80"),
		"$name: range");
	is_deeply(in_sql("unnest(ARRAY[$keys]::bytea[]) k, hfile_get('$name', k) c"), $all, "$name: gets");
	is($node->sql("SELECT * FROM hfile_verify('$name')"), '', "$name: verify");
	is_deeply(
		[
			$node->rows(<<~"SQL")
			SELECT compression, data_block_encoding, bloomfilter, count(*) FROM hfile_files('$name')
			GROUP BY family, 1, 2, 3 ORDER BY family
			SQL
		],
		[
			map { +{ %$_{qw(compression data_block_encoding bloomfilter)}, count => $files } }
			sort { family_of($a) cmp family_of($b) } @settings
		],
		"$name: settings");
	return $all;
}

use_codec($hbase, @settings);
$hbase->create_table('flushed', { map { family_of($_) => family_settings($_) } @settings });

foreach my $round (0 .. 2)
{
	my %cells = map { identity($_) => $_ } map { random_cell($round) } 1 .. 1000;

	$hbase->put('flushed', map { $cells{$_} } sort keys %cells);
	$hbase->call('copy_out', table => 'flushed', folder => $node->directory("round_$round"));
}
my ($flush) = glob $node->directory('round_0', $families[0], '*');
cmp_ok(unpack('Q>', $hbase->call('file_info', path => $flush)->{info}{MAX_MEMSTORE_TS_KEY}),
	'>', 0, 'a flush has mvcc values');

# A client cannot send tags, but a compaction keeps and compresses those of a loaded file.
my $century = 36_500 * 86_400_000;
HFileTest::Storage->new($node, 'tagged', q{SELECT int2send(i::int2), 't', 2, 'put', 'tagged'
	FROM generate_series(1, 50) i}, ttl => 2 * $century)->export('tagged', @settings);
$hbase->load('flushed', $node->directory('tagged'));

my $overlapping = reads_alike('overlapping', 4);
ok(!eq_array(in_sql("hfile_scan('round_2') c"), $overlapping), 'the comparison sees a missing file');

$hbase->compact('flushed');
reads_alike('compacted', 1);
is($node->sql("SELECT count(*) FROM hfile_scan('compacted') WHERE ttl = '73000 days'"),
	50 * @families, 'with the tags');

# Of two cells with one key, HBase serves that of the later file, and we give it first.
my %cell = (key => 'tie', family => $families[0], qualifier => 'q', ts => 5);
foreach my $value (1 .. 4)
{
	$hbase->put('flushed', { %cell, value => $value });
	$hbase->call('copy_out', table => 'flushed', folder => $node->directory("tie_$value"));
}
is(($hbase->get('flushed', 'tie'))[0]{value}, 4, 'HBase serves the last of equal keys');
is(join(' ', map { /(\d)$/ } @{ in_sql($_) }), '4 3 2 1', "the last comes first in $_")
  for "hfile_get('tie_4', 'tie') c", "hfile_scan('tie_4', 'tie', 'tif') c";

done_testing();
