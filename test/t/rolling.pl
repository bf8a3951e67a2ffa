# For any families, sizes and limits: files hold whole rows, and are no more than their bytes call for.
use strict;
use warnings FATAL => 'all';

use HFileTest::Node qw(seed);
use List::Util qw(sum uniq);
use Test::More;

my $node = HFileTest::Node->create('main');
seed();

sub pick { return $_[ rand @_ ]; }

# A query of cells in which each family has its own density, number of columns and size of value.
sub random_cells
{
	my ($rows) = @_;
	my @families = map { sprintf '(%d, %f, %d, %d)', $_, pick(0.02, 0.5, 1), pick(1, 3, 9), pick(0, 1, 1, 8, 40) }
	  1 .. pick(1, 2, 5, 20);
	my $salt = int rand 1e6;

	return <<~"SQL";
		SELECT lpad(i::text, 4, '0'), 'f' || f, q,
		       coalesce((SELECT string_agg(md5(concat(i, f, q, n)), '') FROM generate_series(1, size) AS n), '')
		FROM generate_series(1, $rows) AS i, (VALUES @{[ join ', ', @families ]}) AS v (f, density, columns, size),
		     generate_series(1, columns) AS q
		WHERE i = 1 OR (hashint4(i * 100 + f + $salt) & 1023) < density * 1024
		SQL
}

sub problems
{
	my ($files, $options) = @_;
	my @splits = map { '\x' . unpack 'H*', $_ } @{ $options->{splits} };
	my (%by_family, @problems);

	push @{ $by_family{ $_->{family} } }, $_ for @$files;
	for my $family (sort keys %by_family)
	{
		my @own = @{ $by_family{$family} };
		my $regions = uniq map { $_->{region} } @own;

		push @problems, "$family: a row spans two files"
		  if grep { $own[ $_ - 1 ]{last_key} ge $own[$_]{first_key} } 1 .. $#own;
		push @problems, "$family: too many files"
		  if $options->{roll} eq 'family' && @own > sum(map { $_->{bytes} } @own) / $options->{max_file_size} + $regions;
	}
	for my $file (@$files)
	{
		push @problems, "$file->{path} is not in region $file->{region}"
		  if grep { my $key = $file->{$_}; $file->{region} != grep { $_ le $key } @splits } qw(first_key last_key);
		push @problems, "$file->{path} closed early"
		  if $file->{closed_by} eq 'size' && $file->{bytes} < $options->{max_file_size};

		# A row here is at most 12 kB, a block 4 kB, and the end of a file under 16 kB.
		push @problems, "$file->{path} closed late" if $file->{bytes} > $options->{max_file_size} + 40_000;
		push @problems, "$file->{path} stayed open while another rolled"
		  if $options->{roll} eq 'together' && grep {
			$_->{closed_by} eq 'size' && $file->{first_key} le $_->{last_key} && $file->{last_key} gt $_->{last_key}
		  } @$files;
	}
	return @problems;
}

my $rolled = 0;
for my $round (1 .. 30)
{
	my $rows = pick(40, 150);
	my $cells = random_cells($rows);
	my %options = (
		max_file_size => pick(2_000, 16_000, 64_000),
		roll => pick('family', 'family', 'together'),
		compression => pick(qw(none gz lz4)),
		blocksize => pick(256, 4096),
		splits => [ uniq sort map { sprintf '%04d', rand $rows } 1 .. pick(0, 1, 6) ]);
	my @files = $node->aggregate("round-$round", $cells, \%options);

	$rolled += grep { $_->{closed_by} eq 'size' } @files;
	is_deeply([ problems(\@files, \%options) ], [], "round $round: " . @files . ' files');
	is(sum(map { $_->{cells} } @files), $node->sql("SELECT count(*) FROM ($cells) AS c"), 'they hold every cell');
}
cmp_ok($rolled, '>', 30, 'many files rolled by size');

done_testing();
