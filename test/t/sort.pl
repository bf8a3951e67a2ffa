# The sorter agrees with ORDER BY on bytea, in memory and through several passes over its file.
use strict;
use warnings FATAL => 'all';

use HFileTest::Node qw(seed);
use Test::More;

my $node = HFileTest::Node->create('main', conf => 'log_temp_files = 0');
my $seed = seed() / 2**31;

# Random strings of the bytes at which signed, unsigned and C string orders part.
$node->sql(<<~'SQL');
	CREATE FUNCTION edge_bytes(len float8) RETURNS bytea VOLATILE RETURN (
		SELECT decode(coalesce(string_agg((ARRAY['00', '7f', '80', 'ff'])[1 + floor(random() * 4)], ''), ''), 'hex')
		FROM generate_series(1, len::int));
	SQL

# Each shape is a count of rows, a key and a length of value, as functions of i.
my %shapes = (
	short => [ 60_000, q{edge_bytes(1 + random() * 11)}, '0' ],
	prefixed => [ 20_000, q{repeat('p', 300)::bytea || edge_bytes(random() * 20)}, '0' ],
	grouped => [ 20_000, q{repeat((i % 7)::text, 5 + i % 7 * 9)::bytea || edge_bytes(random() * 9)}, '0' ],
	nested => [ 3_000, q{decode(repeat('00', (1 + random() * 3000)::int), 'hex')}, '0' ],
	longest => [ 300, q{repeat('k', 32760)::bytea || edge_bytes(random() * 7)}, '0' ],
	ascending => [ 40_000, q{int4send(i)}, '0' ],
	descending => [ 40_000, q{int4send(-i)}, '0' ],
	highest => [ 20_000, q{decode(repeat('ff', i % 2 * 12), 'hex') || edge_bytes(1 + random() * 8)}, '0' ],
	large_values => [ 400, q{edge_bytes(6)}, '(random() ^ 6 * 300000)::int' ],
);

my %memory = (least => '256kB', some_kept => '96MB');
for my $shape (sort keys %shapes)
{
	my ($rows, $key, $length) = @{ $shapes{$shape} };

	# Keys repeat, so each row has a qualifier of its own.
	$node->sql(<<~"SQL");
		SELECT setseed($seed);
		CREATE TABLE $shape AS
		SELECT $key AS k, int4send(hashint4(i)) || int4send(i) AS q, rpad(i::text, $length + 6, 'v')::bytea AS v
		FROM generate_series(1, $rows) AS i;
		SQL
	my $digest = q{count(*), md5(string_agg(md5(k) || md5(q) || md5(v), '' %s))};
	my $expected = $node->sql('SELECT ' . sprintf($digest, 'ORDER BY k, q') . " FROM $shape");

	for my $name (sort keys %memory)
	{
		my $export = "$shape-$name";
		$node->sql("SET hfile_export.work_mem = '$memory{$name}'; "
			  . $node->aggregate_sql($export, "SELECT k, 'f', q, v FROM $shape"));
		is($node->sql('SELECT ' . sprintf($digest, '') . " FROM hfile_scan('$export') AS c (k, f, q, t, kind, v)"),
			$expected, "$shape keys, $memory{$name}");
	}
}

sub spills
{
	my ($sql) = @_;
	my $offset = -s $node->logfile;
	$node->sql("SET work_mem = '1GB'; $sql");
	return scalar(() = PostgreSQL::Test::Utils::slurp_file($node->logfile, $offset) =~ /temporary file:/g);
}

# Batches that stay in memory, then batches in the file, then the last two in memory again.
my $many = q{SELECT int4send(hashint4(i)) || int4send(i), repeat('v', 400) AS "f:q" FROM generate_series(1, 250000) AS i};
is(spills("SET hfile_export.work_mem = '96MB'; " . $node->export_sql('mixed', $many)), 1, 'a sort beyond memory spills');
is(spills("SET hfile_export.work_mem = '256MB'; " . $node->export_sql('kept', $many)), 0, 'one within it does not');
is($node->sql("SELECT count(*) FROM hfile_scan('$_')"), 250_000, "$_: every row is there") for qw(mixed kept);

# The writers of many families take their memory from the sort, which moves runs from either end to its file.
my $wide = q{SELECT int4send(hashint4(i)) || int4send(i) AS k, 'f' || i % 200, 'q', rpad(i::text, 400) AS v
	FROM generate_series(1, %d) AS i};
for my $case ([ 'fits', 100_000 ], [ 'overflows', 250_000 ])
{
	my ($name, $rows) = @$case;
	my $tuples = $wide =~ s/%d/$rows/r;
	my $digest = q{SELECT md5(string_agg(md5(k) || md5(v), '' %s)) FROM %s};

	is(spills("SET hfile_export.work_mem = '96MB'; " . $node->aggregate_sql($name, $tuples)), 1,
		"a sort that $name makes room for 200 families");
	is( $node->sql(sprintf $digest, '', "hfile_scan('$name') AS c (k, f, q, t, kind, v)"),
		$node->sql(sprintf $digest, 'ORDER BY k', "($tuples) AS t"), 'and loses nothing');
}

# Once there are many runs, the first chunk of each is compressed, and more if a helper has time.
my $dull = q{SELECT int4send(hashint4(i)), repeat('v', 1000) AS "f:q" FROM generate_series(1, 20000) AS i};
for my $threads (0, 1)
{
	my $offset = -s $node->logfile;

	$node->sql("SET hfile_export.threads = $threads; SET hfile_export.work_mem = '256kB'; "
		  . $node->export_sql("dull-$threads", $dull, { timestamp => 1 }));
	my ($size) = PostgreSQL::Test::Utils::slurp_file($node->logfile, $offset) =~ /temporary file: .* size (\d+)/;
	cmp_ok($size, '<', 17_000_000, "with $threads threads, 20 MB of values take less in the first file");
	is($node->sql("SELECT count(*) FROM hfile_scan('dull-$threads') WHERE value = repeat('v', 1000)::bytea"),
		$node->sql("SELECT count(DISTINCT int4send) FROM ($dull) AS t"), 'and all come back');
}

my $ordered = q{SELECT int4send(i), i AS "f:q" FROM generate_series(1, 100000) AS i};
my $least = "SET hfile_export.work_mem = '256kB'; ";
cmp_ok(spills($least . $node->export_sql('passes', $ordered)), '>', 2, 'the least memory takes several passes');
is(spills($least . $node->export_sql('streamed', $ordered, { presorted => 'true' })), 0, 'presorted input is streamed');

# One row with a million shuffled qualifiers.  The last tuple notes the memory that the sort holds.
my $one_row = q{SELECT 'r', 'f', int4send(hashint4(i)) || int4send(i), CASE WHEN i < 1000000 THEN 0 ELSE
	(SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name = 'hfile_export' AND i > 0) END
	FROM generate_series(1, 1000000) AS i};
for my $presorted (qw(false true))
{
	my $name = "one-row-$presorted";
	$node->sql("SET hfile_export.work_mem = '4MB'; " . $node->aggregate_sql($name, $one_row, { presorted => $presorted }));
	my ($cells, $disorder, $memory) = split /\|/, $node->sql(<<~"SQL");
		SELECT count(*), count(*) FILTER (WHERE qualifier <= previous), max(hfile_escape(value)::int)
		FROM (SELECT *, lag(qualifier) OVER () AS previous FROM hfile_scan('$name')) AS cells
		SQL
	is("$cells $disorder", '1000000 0', "presorted $presorted: a million qualifiers are stored in order");
	ok($memory > 2**20 && $memory < 4.25 * 2**20, "the sort held $memory bytes");
}

done_testing();
