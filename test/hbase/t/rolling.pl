# Through both calls, files roll by size and at splits, and HBase's loader takes them as they are.
use strict;
use warnings FATAL => 'all';

use HFileTest::Call;
use HFileTest::HBase;
use HFileTest::Node;
use List::Util qw(uniq);
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

# 100 rows, each with three cells of 4 kB that do not compress.
$node->sql(<<'SQL');
CREATE FUNCTION noise(seed text) RETURNS bytea
	RETURN (SELECT string_agg(sha256((seed || '/' || i)::bytea), '') FROM generate_series(1, 128) i);
CREATE TABLE big AS
	SELECT lpad(i::text, 3, '0') k, noise(i || 'x') x, noise(i || 'y') y, noise(i || 'z') z
	FROM generate_series(1, 100) i;
SQL

# Those cells in the family $big, and one byte a row in each of the others.
sub big_and_small
{
	my ($call, $name, $big, @small) = @_;
	my @columns = ((map { [ $big, $_, $_ ] } qw(x y z)), map { [ $_, 'q', q{'1'::bytea} ] } @small);

	return $call->prepare(
		$name,
		rows => 'SELECT k, '
		  . join(', ', map { qq{$_->[2] AS "$_->[0]:$_->[1]"} } @columns)
		  . ' FROM big',
		cells => 'SELECT k, f, q, v FROM big, LATERAL (VALUES '
		  . join(', ', map { "('$_->[0]', '$_->[1]', $_->[2])" } @columns)
		  . ') c (f, q, v)');
}

sub of_family
{
	my ($family, @files) = @_;
	my @sorted = sort { $a->{first_key} cmp $b->{first_key} } grep { $_->{family} eq $family } @files;
	return @sorted;
}

sub ranges
{
	return join ' ', map { "$_->{first_key}-$_->{last_key}" } @_;
}

sub families_roll_alone
{
	my ($call, $big, @small) = @_;
	my $export = big_and_small($call, "alone_$big" . @small, $big, @small);
	my @files = $export->run(max_file_size => '64kB');
	my @big = of_family($big, @files);

	# 1.2 MB at 64 kB a file, and a file may pass the limit by a row and a block.
	ok(@big >= 8 && @big <= 20, $export->name . ': the big family rolls') or diag scalar @big;
	is_deeply([ grep { $big[ $_ - 1 ]{last_key} ge $big[$_]{first_key} } 1 .. $#big ],
		[], 'no row spans two of its files');
	is_deeply([ map { scalar(my @own = of_family($_, @files)) } @small ],
		[ (1) x @small ], 'each small family is one file');
	$export->serves_ok($hbase, [ $big, @small ]);
	return;
}

sub families_roll_together
{
	my ($call) = @_;
	my $export = big_and_small($call, 'together', qw(b a c));
	my @files = $export->run(max_file_size => '64kB', roll => 'together');
	my @big = of_family('b', @files);

	cmp_ok(scalar @big, '>=', 8, $export->name . ': the big family rolls');
	is(ranges(of_family($_, @files)), ranges(@big), "and $_ closes at the same rows") for qw(a c);
	is_deeply([ uniq map { $_->{closed_by} } of_family('a', @files) ],
		[qw(together end)], 'and says why');
	$export->serves_ok($hbase, [qw(a b c)]);
	return;
}

sub too_many_files
{
	my ($call) = @_;
	my $input = q{(SELECT k, (SELECT string_agg(noise(k || i), '') FROM generate_series(1, 20) i) v
		FROM big WHERE k <= '040') s};
	my $export = $call->prepare(
		'many_files',
		rows => qq{SELECT k, v AS "f:a", v AS "f:b" FROM $input},
		cells => "SELECT k, 'f', q, v FROM $input, unnest('{a,b}'::text[]) q");

	like(
		$export->messages(max_file_size => '64kB'),
		qr/WARNING: .*\b40\b.*hbase\.mapreduce\.bulkload\.max\.hfiles\.perRegion\.perFamily/s,
		$export->name . ": a warning gives the count and the loader's setting");
	ok(!eval { $export->load($hbase, ['f']) }, 'the loader does refuse them');
	like($@, qr/more than 32 hfiles/, 'for that reason');
	is($hbase->load($export->name, $export->folder, max_files => 40), 40, 'until it is raised');
	$export->check_ok($hbase);
	return;
}

sub files_end_at_splits
{
	my ($call) = @_;
	my $input = '(SELECT chr(i) k FROM generate_series(97, 122) i) s';
	my $export = $call->prepare(
		'splits',
		rows => qq{SELECT k, upper(k) AS "f:q" FROM $input},
		cells => "SELECT k, 'f', 'q', upper(k) FROM $input");
	my @files = of_family('f', $export->run(splits => [qw(g n t)]));

	is(ranges(@files) =~ s/\\x(..)/chr hex $1/ger,
		'a-f g-m n-s t-z', $export->name . ': a split key starts a file');
	is(join(' ', map { $_->{closed_by} } @files), 'region region region end', 'and says why');
	$export->serves_ok($hbase, ['f'], splits => [qw(g n t)]);
	return;
}

sub no_empty_files
{
	my ($call) = @_;
	my @splits = map { sprintf '%04d', $_ } 1 .. 1000;
	my $input = q{unnest('{0500a,0500b}'::text[]) k};
	my $export = $call->prepare(
		'sparse',
		rows => qq{SELECT k, NULL AS "a:q", 'v' AS "b:q", NULL AS "c:q" FROM $input},
		cells => "SELECT k, f, 'q', v FROM $input, (VALUES ('a', NULL), ('b', 'v'), ('c', NULL)) c (f, v)",
		expected => "SELECT k, 'b', 'q', 'v' FROM $input");

	is_deeply(
		[ map { "$_->{family} $_->{rows}" } $export->run(splits => \@splits, nulls => 'skip') ],
		['b 2'], $export->name . ': empty regions and families get no file');

	# Only the regions around the file could cut it, so spare HBase the other thousand.
	$export->serves_ok($hbase, [qw(a b c)], splits => [ @splits[ 498 .. 501 ] ]);
	return;
}

foreach my $call (HFileTest::Call->both($node))
{
	families_roll_alone($call, qw(b a));
	families_roll_alone($call, qw(a b));
	families_roll_alone($call, 'f050', grep { $_ ne 'f050' } 'f001' .. 'f100');
	families_roll_together($call);
	too_many_files($call);
	files_end_at_splits($call);
	no_empty_files($call);
}

done_testing();
