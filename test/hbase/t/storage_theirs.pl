# We read what HBase's StoreFileWriter writes, under every codec, encoding and bloom filter.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(seed);
use HFileTest::Storage qw(blocks codecs combinations family_of use_codec);
use Test::More;

seed;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

my $untagged = HFileTest::Storage->awkward($node, 'untagged', markers => 1);

# Beyond what we write: a TTL for each cell, markers at a value's timestamp, and a run of equal keys
# that is longer than a block.
my $tagged = HFileTest::Storage->new(
	$node, 'tagged', <<~'SQL', blocksize => 256, ttl => 'nullif(length(value), 0) * 1000');
	SELECT key, qualifier, ts - ts % 2, kind, value FROM untagged
	UNION ALL SELECT 'run', 'q', 2, 'put', 'again' FROM generate_series(1, 30)
	SQL

sub small_index
{
	return {
		'hfile.index.block.max.size' => $_[0],
		'io.storefile.bloom.block.size' => 32,
		'io.storefile.bloom.max.fold' => 3
	};
}

# The cells, the levels of the index, and how HBase is to write them.
my %variants = (
	plain => [ $untagged, 1 ],
	mvcc_no_checksum => [ $untagged, 2, mvcc => 1, checksum => 'null', conf => small_index(2048) ],
	tags_crc32 => [ $tagged, 3, other_tags => 1, checksum => 'crc32', conf => small_index(256) ],
	compressed_tags_mvcc => [ $tagged, 1, other_tags => 1, compress_tags => 1, mvcc => 1 ]);

# The families in which what a reading query gives, in its order, is not the table's cells.
sub misread
{
	my ($cells, $reading, @settings) = @_;
	my $cell = 'key, qualifier, ts, kind, value';

	return $node->sql(<<~"SQL");
		WITH expected AS (
			SELECT string_agg(($cell, ttl)::text, '' ORDER BY key, qualifier, ts DESC, type DESC) AS cells
			FROM $cells->{table}),
		found AS (
			SELECT family,
				string_agg(($cell, (extract(epoch FROM ttl) * 1000)::bigint)::text, '' ORDER BY n) AS cells
			FROM (SELECT *, row_number() OVER () AS n FROM ($reading) reading) numbered GROUP BY family)
		SELECT family FROM unnest('{@{[ join ',', map { family_of($_) } @settings ]}}'::text[]) family
		FULL JOIN found USING (family), expected
		WHERE found.cells IS DISTINCT FROM expected.cells
		SQL
}

# A get of every row, and of an absent one after each.
sub gets
{
	my ($cells, $name) = @_;
	return <<~"SQL";
		SELECT cell.* FROM (SELECT DISTINCT key || suffix FROM $cells->{table},
			unnest(ARRAY['', '\\x01']::bytea[]) suffix ORDER BY 1) keys (key), hfile_get('$name', keys.key) cell
		SQL
}

sub expected_settings
{
	my ($cells, $setting) = @_;
	return { zstd_codec => undef, bloom_prefix_length => undef, %{ $cells->options($setting) },
		blocksize => undef };
}

my @settings = combinations(codecs($hbase));
foreach my $name (sort keys %variants)
{
	my ($cells, $levels, %how) = @{ $variants{$name} };
	my @paths;

	foreach my $setting (@settings)
	{
		use_codec($hbase, $setting);
		push @paths, $cells->write_in_hbase($hbase, $setting, $node->directory($name), %how);
	}
	my $path = $paths[1];    # has a row filter
	is($hbase->call('file_info', path => $path)->{trailer}{levels}, $levels, "$name: index levels");
	cmp_ok(scalar(grep { $_->{magic} eq 'BLMFBLK2' } blocks($path)), '>', 2, "$name: bloom chunks")
	  if $how{conf};

	is(misread($cells, "SELECT * FROM hfile_scan('$name')", @settings), '', "$name: scan");
	is(misread($cells, gets($cells, $name), @settings), '', "$name: gets");

	# The largest timestamp is the one thing that is wrong.
	is($node->sql(<<~"SQL"), @settings . '|', "$name: verify");
		SELECT count(*) FILTER (WHERE expected), min(problem) FILTER (WHERE NOT expected)
		FROM (SELECT problem, problem LIKE '%timestamp 46116860184273879__, which looks like micro%'
			FROM hfile_verify('$name')) problems (problem, expected)
		SQL

	my @files = $node->rows(<<~"SQL");
		SELECT family, compression, zstd_codec, data_block_encoding, bloomfilter, bloom_prefix_length,
			blocksize
		FROM hfile_files('$name')
		WHERE (first_key, last_key, cells) = (SELECT (array_agg(key ORDER BY key))[1],
			(array_agg(key ORDER BY key DESC))[1], count(*) FROM $cells->{table})
		SQL
	is_deeply(
		{ map { delete $_->{family} => $_ } @files },
		{ map { family_of($_) => expected_settings($cells, $_) } @settings },
		"$name: settings");
}

my $one = $settings[0];
my $scan = "SELECT * FROM hfile_scan('plain/@{[ family_of($one) ]}')";
my %wrong = (
	'a missing cell' => "$scan OFFSET 1",
	'another order' => "$scan ORDER BY key, qualifier, ts",
	'a missing file' => "$scan LIMIT 0");
is(misread($untagged, $scan, $one), '', 'one family reads alone');
is(misread($untagged, $wrong{$_}, $one), family_of($one), "the comparison sees $_") for sort keys %wrong;

$untagged->write_in_hbase($hbase, $one, $node->directory('secret'), encrypted => 1);
like($node->messages("SELECT * FROM $_"), qr/ERROR:  0A000: .*encrypt/si, "$_ names encryption")
  for "hfile_scan('secret')", "hfile_get('secret', 'k')", "hfile_files('secret')";
like($node->sql("SELECT problem FROM hfile_verify('secret')"), qr/encrypt/i, 'and so does hfile_verify');

done_testing();
