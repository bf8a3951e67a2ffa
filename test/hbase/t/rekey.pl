# The recipe that moves a table to salted keys, on a million rows.  A scan and a get can disagree
# about a row that lies in the wrong region, so both are checked, before and after a split.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node;
use HFileTest::Page;
use Test::More;

my $rows = 1_000_000;
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my ($setup, $plain, $salted) = HFileTest::Page->new('docs/recipes.md')->section('Moving to salted keys');

sub old_key { return sprintf 'A%06d', $_[0]; }
sub found { return scalar map { $hbase->get('rekey', old_key($_)) } @_; }
my @sample = (1, (map { $_ * 9973 } 1 .. 100), $rows - 1, $rows);

sub salted_ok
{
	my ($when) = @_;
	my $result = $hbase->check_ok('rekey', $node,
		q{SELECT left(md5(key), 2) || key, 'd', 'balance', balance::text FROM accounts},
		as_loaded => 1, sample => 200, name => "$when: scans and gets find the salted rows");

	is($result->{rows}, $rows, "$when: the count agrees");
	return is(found(@sample), 0, "$when: gets find no old key");
}

$node->sql($setup . <<~"SQL" . $plain);
	ALTER TABLE accounts DROP CONSTRAINT accounts_pkey, SET UNLOGGED;
	INSERT INTO accounts SELECT 'A' || to_char(i, 'FM9000000'), i
	FROM generate_series((SELECT count(*) + 1 FROM accounts), $rows) i;
	SQL
$hbase->create_table('rekey', ['d'], splits => [ map { sprintf '%x0000000', 2 * $_ } 1 .. 7 ]);
$hbase->load('rekey', $node->directory('accounts/plain'));
is(found(@sample), scalar(@sample), 'the old keys are loaded');

$node->sql($salted);
is($hbase->load('rekey', $node->directory('accounts/salted')), 8, 'each region takes one file, uncut');
is($node->sql("SELECT rows_put, rows_deleted FROM hfile_list() WHERE name = 'accounts/salted'"),
	"$rows|$rows", 'every row is added and deleted');
is(($hbase->get('rekey', '3bA000001'))[0]{value}, 1, 'a row has the new key that the page gives');
salted_ok('as loaded');

# Each half of this region reads a part of the old values and a part of their markers.
$hbase->split_table('rekey', old_key($rows / 2));
salted_ok('after a split');

$hbase->compact('rekey');
is(scalar $hbase->scan('rekey', raw => 1, start => 'A', stop => 'B'), 0, 'a compaction drops the old keys');
$hbase->drop_table('rekey');

done_testing();
