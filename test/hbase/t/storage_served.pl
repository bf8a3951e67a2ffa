# A region server loads and serves every codec, encoding and bloom filter, and acts on the file info.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(seed);
use HFileTest::Storage qw(blocks cover family_of framings use_codec);
use Test::More;

seed;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

# Loads the cells under each setting into a new table, checks it, and returns the files' paths.
sub serve
{
	my ($cells, $table, $settings, %options) = @_;
	my $paths = $cells->export($table, @$settings);

	use_codec($hbase, @$settings);
	$hbase->create_table($table, { map { $_ => { versions => 10 } } keys %$paths });
	$hbase->load($table, $node->directory($table));
	$hbase->check_ok($table, $node,
		$cells->in_families('key, family, qualifier, value, ts', @$settings), %options);
	$hbase->drop_table($table);
	return values %$paths;
}

my $deep = HFileTest::Storage->awkward($node, 'deep', levels => 3);
serve($deep, 'served_deep', [ { compression => 'gz' } ], sample => 5);

# A bloom chunk holds about 100,000 keys.  Only this encoding is quick to scan backward.
my $many = HFileTest::Storage->new(
	$node, 'many',
	q{SELECT int4send(i * 251), 'q', 2, 'put', '' FROM generate_series(1, 120000) i},
	blocksize => 65536,
	prefix_length => 4);
my @filtered = map { { data_block_encoding => 'row_index_v1', bloomfilter => $_ } }
  qw(row rowcol rowprefix_fixed_length);
is(scalar(grep { $_->{magic} eq 'BLMFBLK2' } blocks($_)), 2, 'with several bloom chunks')
  for serve($many, 'served_chunks', \@filtered, sample => 100);

# The rest is one table, with a family for each bloom filter.
my @settings = cover({ compression => 'gz' });
my @families = sort map { family_of($_) } @settings;
my $day = 86_400_000;
my $now = time * 1000;

$hbase->create_table('served_info',
	{ map { $_ => { versions => 10, ttl => 10 * 86_400 } } @families });

sub load
{
	my ($name, $values, %options) = @_;

	HFileTest::Storage->new($node, $name,
		"SELECT k, q, $now + age, kind, v FROM (VALUES $values) c (k, q, age, kind, v)",
		%options)->export($name, @settings);
	return $hbase->load('served_info', $node->directory($name));
}

# Every family gives these values, and only these.
sub values_are
{
	my ($read, $values, $name) = @_;
	my %found = map { $_ => [] } @families;

	push @{ $found{ $_->{family} } }, $_->{value} for $hbase->scan('served_info', @$read);
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is_deeply(\%found, { map { $_ => $values } @families }, $name);
}

sub at { return [ min_ts => $now + $_[0], max_ts => $now + $_[0] + 1 ]; }
sub named { return [ key => $_[0], columns => [ map { "$_:q" } @families ] ]; }

load('first', <<~"SQL");
	('a', 'q', -9 * $day, 'put', 'oldest'), ('b', 'q', -20, 'put', 'column'),
	('c', 'q', -20, 'put', 'family'), ('d', 'q', -20, 'put', 'version'), ('e', 'q', -5, 'put', 'newest')
	SQL
values_are(at(-9 * $day), ['oldest'], 'the time range starts at the oldest cell');
values_are(at(-5), ['newest'], 'and ends at the newest');
values_are(at(-20), [qw(column family version)], 'with the others between');

load('column_marker', q{('b', 'q', -10, 'delete_column', '')});
values_are(at(-20), [qw(family version)], 'a marker acts on a time range that ends before it');

load('family_marker', q{('c', '', -10, 'delete_family', '')});
load('version_marker', q{('d', '', -20, 'delete_family_version', '')});
values_are(named($_), [], "a family marker hides the named column of row $_") for qw(c d);
values_are(named('e'), ['newest'], 'and of no other');

load('expired', "('f', 'q', -11 * $day, 'put', 'expired')");
load('tagged', "('g', 'q', -3 * $day, 'put', 'past'), ('h', 'q', -$day, 'put', 'alive')",
	ttl => 2 * $day);
values_are([], [qw(oldest newest alive)], "the family's TTL and the cell's count from the timestamp");

$hbase->put('served_info',
	map { { key => 'e', family => $_, qualifier => 'q', value => 'later' } } @families);
$hbase->delete_rows('served_info', 'a');
values_are([], [qw(later alive)], 'a later put and delete win');

$hbase->compact('served_info');
values_are([ raw => 1 ], [qw(later newest alive)], 'a compaction drops what was deleted or expired');
$hbase->call('copy_out', table => 'served_info', folder => $node->directory('compacted'));
is($node->sql(q{SELECT count(*) FROM hfile_get('compacted', 'h') WHERE ttl = '2 days'}),
	scalar @families, 'and keeps the TTL of what was not');

# This comes last, because other tests wait for the choice of a zstd framing.
my $shallow = HFileTest::Storage->awkward($node, 'shallow', blocksize => 2048);
my ($first, $second) = framings($hbase);
serve($shallow, 'served', [ cover(@$first) ]);
serve($shallow, 'served_framed', $second) if $second;

done_testing();
