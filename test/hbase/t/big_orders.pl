# HBase serves the benchmark's table of two million orders cell for cell, from both calls.
use strict;
use warnings FATAL => 'all';

use HFileTest::Call;
use HFileTest::HBase;
use HFileTest::Node;
use Test::More;

my $rows = 2_000_000;
my @columns = sort qw(id customer qty price created ship paid token status city sku note);

my $node = HFileTest::Node->create('main', conf => "timezone = 'UTC'\nwork_mem = '512MB'");
$node->sql("\\set orders_rows $rows\n\\set narrow_rows 0\n\\set readings_rows 0\n"
	  . "\\i test/bench/data.sql");
my $hbase = HFileTest::HBase->new;

sub cells_of
{
	my ($source) = @_;
	return "SELECT k, 'd', q, v FROM $source, LATERAL (VALUES "
	  . join(', ', map { "('$_', ${_}::text)" } @columns)
	  . ') c (q, v)';
}

my ($export, $aggregate) = map {
	$_->prepare(
		'big_orders',
		rows => 'SELECT * FROM orders_keyed',
		cells => cells_of('orders_keyed'),
		expected => cells_of('(SELECT * FROM orders_keyed ORDER BY k) o'))
} HFileTest::Call->both($node);

# What the compaction writes is not under test, so let it be small and quick.
my $families = { d => { data_block_encoding => 'fast_diff', blocksize => 8192 } };
my $whole = { rows => $rows, cells => $rows * @columns };

$export->run(family => 'd');
$export->load($hbase, $families);
is_deeply($export->check_ok($hbase, sorted => 1, sample => 400), $whole, 'every row and cell');

$aggregate->run;
$aggregate->load($hbase, $families);
is_deeply($aggregate->check_ok($hbase, sorted => 1, sample => 400, as_loaded => 1),
	$whole, 'every row and cell');

$hbase->drop_table($_->name) for $export, $aggregate;

done_testing();
