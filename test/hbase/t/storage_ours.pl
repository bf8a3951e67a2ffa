# HBase's store file reader reads our files under every codec, encoding and bloom filter.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(seed);
use HFileTest::Storage qw(blocks codecs combinations family_of use_codec);
use PostgreSQL::Test::Utils;
use Test::More;

seed;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

my %shapes = (
	plain => { levels => 1 },
	tags_and_markers => { levels => 1, ttl => 86_400_000, markers => 1 },
	two_levels_tags => { levels => 2, ttl => 1 },
	three_levels_markers => { levels => 3, markers => 1 });
my %cells = map { $_ => HFileTest::Storage->awkward($node, $_, %{ $shapes{$_} }) } keys %shapes;

foreach my $shape (sort keys %shapes)
{
	my @settings = combinations(codecs($hbase));
	my $paths = $cells{$shape}->export($shape, @settings);

	foreach my $setting (@settings)
	{
		my $family = family_of($setting);

		use_codec($hbase, $setting);
		my $result = $cells{$shape}->read_in_hbase($hbase, $setting, $paths->{$family});
		is($result->{problem} // "$result->{levels} levels, rejects $result->{rejects}",
			"$shapes{$shape}{levels} levels, rejects " . ($setting->{bloomfilter} eq 'none' ? 0 : 1),
			"$shape: $family");
	}
	$node->sql("SELECT hfile_remove('$shape')");
}

# Each way of reading notices damage that the ways before it do not.
my $cells = $cells{three_levels_markers};
my $setting = { compression => 'none', data_block_encoding => 'none', bloomfilter => 'row' };
my ($path) = values %{ $cells->export('sound', $setting) };
my %blocks;
push @{ $blocks{ $_->{magic} } }, $_ for blocks($path);

my $data = $blocks{'DATABLK*'};
my ($bloom, $delete_bloom) = @{ $blocks{BLMFBLK2} };

sub payload_size { return unpack 'x12 N', $_[0]{bytes}; }
sub payload_end { return $_[0]{offset} + 33 + payload_size($_[0]); }
sub zeroed { return $_[0]{offset} + 33, "\0" x payload_size($_[0]); }

my @damage = (
	[ 'a row key', qr/^scan expected/, $data->[9]{offset} + 100, 'K' ],
	[ 'a bloom filter', qr/^get of 0 columns expected .* found nothing/, zeroed($bloom) ],
	[ 'a delete-family filter', qr/delete-family filter/, zeroed($delete_bloom) ],
	[ 'an index key', qr/^get of/, $blocks{IDXLEAF2}[0]{offset} + 70_000, 'l' ],
	[ 'the links to previous blocks', qr/^reverse scan/, map { $_->{offset} + 16, "\xff" x 8 } @$data ],
	[ 'the mid key', qr/mid key/, payload_end($blocks{IDXROOT2}[0]) - 16,
		pack 'Q> N N', $blocks{IDXLEAF2}[1]{offset}, length $blocks{IDXLEAF2}[1]{bytes}, 0 ],
	[ 'a checksum', qr/checksum verification failed/, payload_end($data->[9]), 'oops' ]);
foreach my $case (@damage)
{
	my ($name, $problem, %bytes_at) = @$case;
	my $copy = sprintf '%s/%08x', $node->basedir, rand 2**32;
	my $file = slurp_file($path);

	substr($file, $_, length $bytes_at{$_}) = $bytes_at{$_} for keys %bytes_at;
	append_to_file($copy, $file);
	like($cells->read_in_hbase($hbase, $setting, $copy)->{problem}, $problem, "damage to $name");
}

done_testing();
