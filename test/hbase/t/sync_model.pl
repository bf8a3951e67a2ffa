# hfile_sync and hfile-load through 30 random nights: after each load, HBase equals the query.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Loader;
use HFileTest::Node qw(literal seed);
use List::Util qw(shuffle);
use PostgreSQL::Test::Utils;
use Test::More;

my $rounds = 30;
seed();

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $loader = HFileTest::Loader->new($hbase);
my $folder = $node->directory('model');

# The query's possible columns, and the source column of each.  Family j is the jsonb object.
my %sources = ('d:a' => 'a', 'd:b' => 'b', 'e:' => 'c', 'x:a' => 'c', 'x:c' => 'a', 'y:b' => 'b', 'j:*' => 'j');
my @columns = ('d:a', 'd:b', 'x:a', 'j:*');

sub pick { return $_[ rand @_ ]; }

# So few keys and values that rows come back, often just as they were.
sub key { return sprintf q{'\x%s%s'::bytea}, pick(qw(00 41 7f 80 ff)), pick('', qw(00 0000 01 41 42 80 ff)); }
sub value { return pick('NULL', map { literal($_) } '', 'a', 'b', 'ab', "\xc3\xa9"); }

sub object
{
	return 'NULL' if rand() < 0.2;
	return literal({ map { $_ => pick(undef, '', 'p', 7, [ 1, 2 ]) } grep { rand() < 0.5 } qw(j k l m) });
}

sub change
{
	my ($key, $other) = (key(), key());
	my $insert = "INSERT INTO t VALUES ($key, @{[ join ', ', value(), value(), value(), object() ]}) "
	  . 'ON CONFLICT DO NOTHING';

	return pick(
		$insert, $insert,
		"UPDATE t SET @{[ pick(qw(a b c)) ]} = @{[ value() ]} WHERE k = $key",
		"UPDATE t SET a = b, b = a WHERE k = $key",
		"UPDATE t SET a = NULL, b = NULL, c = NULL, j = NULL WHERE k = $key",
		"UPDATE t SET j = @{[ object() ]} WHERE k = $key",
		"UPDATE t SET k = $other WHERE k = $key AND NOT EXISTS (SELECT FROM t WHERE k = $other)",
		"WITH gone AS (DELETE FROM t WHERE k = $key RETURNING *) INSERT INTO deleted TABLE gone",
		"INSERT INTO t SELECT * FROM deleted WHERE k = $key ON CONFLICT DO NOTHING");
}

sub sync_sql
{
	my ($condition, %options) = @_;
	my $list = join ', ', map { qq{$sources{$_} AS "$_"} } @columns;

	return sprintf "SELECT hfile_sync('model', %s, %s);", literal("SELECT k, $list FROM t WHERE $condition"),
	  literal({ max_deleted => 1, %options });
}

# The cells that the query stands for, worked out without the extension.
sub cells_sql
{
	return join ' UNION ALL ', map {
		my ($family, $qualifier) = split /:/, $_, 2;
		$qualifier eq '*'
		  ? "SELECT k, '$family', key, value FROM t, jsonb_each_text(j) WHERE value IS NOT NULL"
		  : "SELECT k, '$family', '$qualifier', $sources{$_} FROM t WHERE $sources{$_} IS NOT NULL"
	} @columns;
}

# The rounds in which something happens: any seed has it that many times.
sub some_rounds { return map { $_ => 1 } (shuffle 2 .. $rounds - 1)[ 0 .. $_[0] - 1 ]; }

my %new_columns = some_rounds(8);
my %failed = some_rounds(4);
my %rolled_back = some_rounds(4);
my %full = some_rounds(3);
my %compacted = some_rounds(10);
my %split = some_rounds(1);
my %lagging = map { $_ => 1, $_ + 1 => 1 } keys %{ { some_rounds(5) } };
my %forgotten = map { $_ => 1, $_ + 1 => 1, $_ + 2 => 1 } keys %{ { some_rounds(3) } };

# Runs tonight's sync, after any attempts that must leave no trace.
sub sync
{
	my ($round) = @_;

	if ($failed{$round})
	{
		like($node->messages(sync_sql('true UNION ALL SELECT NULL' . ', NULL' x @columns)),
			qr/ERROR: .*key/, "round $round: a run fails");
	}
	$node->sql('BEGIN; ' . sync_sql(q{k < '\x80'}) . 'ROLLBACK') if $rolled_back{$round};
	return $node->sql(sync_sql('true', $full{$round} ? (full => \1) : ()));
}

# Loads and checks.  A forgotten load puts the ledger back, so the next one repeats its runs.
sub load
{
	my ($round) = @_;
	my $ledger = $forgotten{$round} && slurp_file("$folder/_loaded");

	$loader->run_ok([ $folder, 'sync_model' ], qr/loaded run $round .*\n\z/, "round $round: it loads");
	$hbase->check_ok('sync_model', $node, cells_sql(), as_loaded => 1, name => "round $round: @columns");
	if ($ledger)
	{
		unlink "$folder/_loaded";
		append_to_file("$folder/_loaded", $ledger);
	}
	return;
}

$node->sql('CREATE TABLE t (k bytea PRIMARY KEY, a text, b text, c text, j jsonb); CREATE TABLE deleted (LIKE t)');
$hbase->create_table('sync_model', { map { $_ => { versions => 3 } } qw(d e x y j) });

for my $round (1 .. $rounds)
{
	$node->sql(join ";\n", map { change() } 1 .. ($round == 1 ? 200 : 1 + rand 60));
	@columns = (shuffle sort keys %sources)[ 0 .. rand keys %sources ] if $new_columns{$round};
	sync($round);
	load($round) if !$lagging{$round} || $round == $rounds;
	$hbase->compact('sync_model') if $compacted{$round};
	next unless $split{$round};

	# Until it is compacted, half of a tiny file can make HBase's reverse scan throw.
	$hbase->split_table('sync_model', "\x7f\x01");
	$hbase->compact('sync_model');
}

$hbase->check_ok('sync_model', $node, cells_sql(), name => 'also after a split and a major compaction');

done_testing();
