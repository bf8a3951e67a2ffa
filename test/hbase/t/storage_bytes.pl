# For the same cells, our uncompressed files hold the bytes that HBase's own writer gives.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(seed);
use HFileTest::Storage qw(blocks combinations cover family_of);
use Test::More;

seed;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $none = { compression => 'none' };

# File info that tells of the writer and not of the cells.
my $incidental = qr/^(BULKLOAD_.*|hfile\.CREATE_TIME_TS|EXCLUDE_FROM_MINOR_COMPACTION
	|MAX_SEQ_ID_KEY|COMPACTION_EVENT_KEY|HISTORICAL)$/x;

# File info that only later versions of HBase write.
my $recent = qr/_OF_BIGGEST_CELL$/;

# HBase 2.4 picks other keys between blocks, of the same length, so only their headers are compared.
my $other_index_keys = $hbase->version =~ /^2\.4\./;

# Returns a file's parts by name: each block, each value of the file info and each trailer field.
sub parts
{
	my ($path) = @_;
	my $parsed = $hbase->call('file_info', path => $path);
	my (%parts, $number);

	foreach my $block (blocks($path))
	{
		if ($block->{magic} eq 'FILEINF2')
		{
			$parsed->{trailer}{total_bytes} -= unpack 'x12 N', $block->{bytes};
			next;
		}
		$block->{bytes} = substr $block->{bytes}, 0, 33
		  if $other_index_keys && $block->{magic} =~ /^IDX/;
		$parts{ sprintf 'block %05d %s', $number++, $block->{magic} } = $block->{bytes};
	}
	$parts{"info $_"} = $parsed->{info}{$_} for grep { !/$incidental/ } keys %{ $parsed->{info} };
	$parts{"trailer $_"} = $parsed->{trailer}{$_} for keys %{ $parsed->{trailer} };
	return \%parts;
}

# The names of the parts that differ, in the order of the file.
sub differences
{
	my ($ours, $theirs) = @_;
	my %names = (%$theirs, map { $_ => 1 } grep { !/$recent/ } keys %$ours);

	return grep { !exists $ours->{$_} || !exists $theirs->{$_} || $ours->{$_} ne $theirs->{$_} }
	  sort keys %names;
}

# Compares the files under each setting, and returns the parts of ours by family.
sub same_bytes
{
	my ($cells, @settings) = @_;
	my $name = $cells->{table};
	my $paths = $cells->export($name, @settings);
	my %ours;

	foreach my $setting (@settings)
	{
		my $family = family_of($setting);
		my $theirs = $cells->write_in_hbase($hbase, $setting, $node->basedir);
		my @different = differences($ours{$family} = parts($paths->{$family}), parts($theirs));

		is(join(', ', splice @different, 0, 8), '', "$name: $family");
		unlink $theirs;
	}
	return \%ours;
}

sub awkward { return HFileTest::Storage->awkward($node, @_); }

my $plain = awkward('plain');
my $ours = same_bytes($plain, combinations($none));
same_bytes(awkward('tags_and_markers', ttl => 86_400_000, markers => 1), combinations($none));

foreach my $levels (2, 3)
{
	my $deep = same_bytes(awkward("levels_$levels", levels => $levels, markers => 1), cover($none));
	is_deeply([ map { $_->{'trailer levels'} } values %$deep ], [ ($levels) x 5 ], 'at that depth');
}

# A bloom chunk holds about 100,000 keys.
my $many = HFileTest::Storage->new($node, 'many', <<~'SQL', blocksize => 4096, prefix_length => 4);
	SELECT int4send(i * 251), '', 2 + marker, (ARRAY['put', 'delete_family'])[1 + marker], ''
	FROM generate_series(1, 120000) i, generate_series(0, 1) marker
	SQL
my $chunked = same_bytes($many, grep { $_->{bloomfilter} ne 'none' } cover($none));
is_deeply(
	{ map { s/.*-//r => scalar grep { /BLMFBLK2/ } keys %{ $chunked->{$_} } } keys %$chunked },
	{ row => 4, rowprefix_fixed_length => 4, rowcol => 2 },
	'with two chunks in each filter');

# The comparison notices one cell more, in every kind of part.
my $setting = { %$none, data_block_encoding => 'diff', bloomfilter => 'row' };
my $longer = HFileTest::Storage->new($node, 'longer', <<~'SQL', blocksize => $plain->{blocksize});
	SELECT key, qualifier, ts, kind, value FROM plain
	UNION ALL SELECT '\xffffffffffffffffffffffff', '', 2, 'put', ''
	SQL
my $found = join ', ',
  differences($ours->{ family_of($setting) },
	parts($longer->write_in_hbase($hbase, $setting, $node->basedir)));
like($found, qr/$_/, "another cell changes: $_")
  for 'DATABLKE', 'BLMFBLK2', 'BLMFMET2', 'IDXROOT2', 'info hfile.LASTKEY', 'trailer cells';

done_testing();
