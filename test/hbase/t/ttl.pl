# HBase expires cells by their tags, in every encoding, and keeps the tags through a compaction.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node;
use List::Util qw(max);
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

# Each family is named after its encoding.
my @families = qw(none prefix diff fast_diff row_index_v1);
my %settings = map { $_ => { data_block_encoding => $_ } } @families;
my %storage = (families => \%settings, blocksize => 1024);
my $columns = join ', ', map { qq{'v' AS "$_:q"} } @families;

sub cells
{
	my ($condition) = @_;
	return "SELECT k, f, 'q', 'v' FROM t, unnest('{@{[ join ',', @families ]}}'::text[]) f WHERE $condition";
}

sub load
{
	my ($table) = @_;
	$hbase->create_table($table, \%settings);
	$hbase->load($table, $node->directory($table));
	return $table;
}

# The rows are one hour old.  The first blocks have no tags, and later ones mix cells with and without.
$node->sql(<<~'SQL');
	CREATE TABLE t AS
	SELECT to_char(i, 'FM0000') AS k, now() - interval '1 hour' AS ts,
		CASE WHEN i > 100 THEN (ARRAY[NULL, '1 ms', '59 min 59 s', '90 min', '100 years'])[i % 5 + 1]::interval END AS ttl
	FROM generate_series(1, 400) i
	SQL
my $rows = qq{SELECT k, $columns, ts AS ":timestamp", ttl AS ":ttl" FROM t};
my $ts = $node->sql('SELECT min(ts) FROM t');

# These expire while the test runs, after the compaction has rewritten their tags.
my $deadline = time + 8;
$node->export('ttl_soon', qq{SELECT k, $columns, CASE WHEN k < '0200' THEN interval '2 hours' END AS ":ttl" FROM t},
	{ %storage, timestamp => ($deadline - 3600) * 1000, ttl => '1 hour' });
$hbase->compact(load('ttl_soon'));

$node->export('ttl_column', $rows, \%storage);
$hbase->check_ok(load('ttl_column'), $node, cells("ttl IS NULL OR ttl > '1 hour'"),
	name => 'a column gives each row its time to live, and NULL none');
is(scalar $hbase->scan('ttl_column', raw => 1), 280 * @families, 'the compaction has dropped the expired cells');

$node->export('ttl_both', $rows, { %storage, ttl => '59 minutes' });
$hbase->check_ok(load('ttl_both'), $node, cells("ttl > '1 hour'"), name => 'the column outranks the option');

$node->aggregate('ttl_cells', cells("k <= '0200'"), { %storage, timestamp => $ts, ttl => '90 minutes' });
$node->aggregate('ttl_gone', cells("k > '0200'"), { %storage, timestamp => $ts, ttl => '59 minutes' });
$hbase->load(load('ttl_cells'), $node->directory('ttl_gone'));
$hbase->check_ok('ttl_cells', $node, cells("k <= '0200'"), name => 'the option applies to the aggregate');

# A marker that expired would uncover the value beneath it.
$node->export('ttl_marker', qq{SELECT k, $columns FROM t}, { %storage, timestamp => 5 });
$node->export('ttl_nulls', "SELECT k, @{[ $columns =~ s/'v'/NULL/gr ]}, k < '0100' AS \":delete\" FROM t WHERE k < '0200'",
	{ %storage, timestamp => $ts, ttl => '1 minute' });
$hbase->load(load('ttl_marker'), $node->directory('ttl_nulls'));
$hbase->check_ok('ttl_marker', $node, cells("k >= '0200'"), name => 'delete markers do not expire');

sleep max(0, $deadline + 1 - time);
$hbase->check_ok('ttl_soon', $node, cells("k < '0200'"), name => 'cells expire after a compaction too');

done_testing();
