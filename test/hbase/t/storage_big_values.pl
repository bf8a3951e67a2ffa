# Values far above the codecs' buffers, which a writer must cut into chunks that HBase can take.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(seed);
use HFileTest::Storage qw(codecs family_of framings use_codec);
use Test::More;

seed;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

my %extreme_levels = (gz => [ 0, 3 ], zstd => [ 1, 22 ]);

# Random bytes grow under every codec.
my $cells = HFileTest::Storage->new($node, 'big', <<~'SQL', blocksize => 65536);
	WITH noise (bytes) AS (
		SELECT string_agg(sha256(float8send(random())), '') FROM generate_series(1, 32768))
	SELECT 'random'::bytea, 'q'::bytea, 2, 'put', bytes FROM noise
	UNION ALL SELECT 'compressible', 'q', 2, 'put', repeat('0123456789abcdef', 65536)::bytea
	UNION ALL SELECT 'small', 'q', 2, 'put', 'v'
	SQL

# A codec at its default level, and at its extremes.
sub with_levels
{
	my ($codec) = @_;
	my $levels = $extreme_levels{ $codec->{compression} } // [];
	return $codec, map { +{ %$codec, compression_level => $_ } } @$levels;
}

my @settings = map { with_levels($_) } codecs($hbase);
my $paths = $cells->export('levels', @settings);
foreach my $setting (@settings)
{
	my $family = family_of($setting);

	# HBase 2.6 reads framed zstd through a buffer of fixed size, or by default without one.
	use_codec($hbase, $setting);
	foreach my $direct ('false', $family =~ /zstd-hbase/ ? 'true' : ())
	{
		my $result = $cells->read_in_hbase($hbase, $setting, $paths->{$family},
			conf => { 'hbase.io.compress.zstd.allowByteBuffDecompression' => $direct });

		is($result->{problem}, undef, "$family, direct decompression $direct");
	}
}

foreach my $codecs (framings($hbase))
{
	my $name = 'big_values_' . family_of($codecs->[0]);
	my @families = keys %{ $cells->export($name, @$codecs) };

	use_codec($hbase, @$codecs);
	$hbase->create_table($name, \@families);
	$hbase->load($name, $node->directory($name));
	$hbase->check_ok($name, $node, $cells->in_families('key, family, qualifier, value', @$codecs),
		as_loaded => 1);
	$hbase->drop_table($name);
}

like(
	$node->messages($node->export_sql('lzo', 'SELECT 1 / 0, 1 AS "f:q"', { compression => 'lzo' })),
	qr/ERROR:  22023: .*lzo/s,
	'lzo is refused before the query runs');
ok(!-e $node->directory('lzo'), 'and leaves nothing');

done_testing();
