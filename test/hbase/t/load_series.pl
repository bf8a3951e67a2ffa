# Which runs of a series hfile-load gives a table: never a difference without what it builds on.
use strict;
use warnings FATAL => 'all';

use File::Basename qw(basename);
use HFileTest::HBase;
use HFileTest::Loader;
use HFileTest::Node qw(literal);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $loader = HFileTest::Loader->new($hbase);

my $cells = q{SELECT k::text, 'd', 'v', v FROM t WHERE v IS NOT NULL};
my $no_full_run = qr/no full run is left.*\{"full": true\}/s;
my ($series, $folder);

# Starts a series, and a table of the same name, from ten rows.
sub begin
{
	($series) = @_;
	$folder = $node->directory($series);
	$hbase->create_table($series, [qw(d other)]);
	return sync(q{DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT k, 'first' v FROM generate_series(0, 9) k});
}

sub sync
{
	my ($change, %options) = @_;
	return $node->sql("$change; SELECT hfile_sync('$series', 'SELECT k, v AS \"d:v\" FROM t', "
		  . literal(\%options) . ')');
}

sub runs_on_disk { return join ' ', map { basename($_) + 0 } glob "$folder/0*"; }

# Loads, and checks which runs that took and that the table then equals the query.
sub loads
{
	my ($runs, $name, %options) = @_;
	my $table = $options{table} // $series;
	my $lines = join '', map { "$table: loaded run $_ .*\n" } @$runs;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$loader->run_ok([ $options{adopt} ? '--adopt' : (), $folder, $table ], qr/\A$lines\z/, $name);
	return $hbase->check_ok($table, $node, $cells . ($options{besides} // ''), as_loaded => 1);
}

sub replace_ledger
{
	unlink "$folder/_loaded";
	return append_to_file("$folder/_loaded", $_[0]);
}

subtest 'night after night' => sub {
	begin('series_nightly');
	sync('DELETE FROM t WHERE k = 1');
	is(runs_on_disk(), '1 2', 'nothing is pruned before a table is listed');
	$loader->run_ok([ '--dry-run', $folder, $series ],
		qr/\A.*would load run 1 \(full, 1 file, .*\n.*would load run 2 \(1 file, .*\n\z/, 'a dry run lists the runs');
	loads([ 1, 2 ], 'they load in order');
	$loader->run_ok([ $folder, $series ], qr/\A$series: up to date at run 2\n\z/, 'and only once');

	sync('SELECT');
	is(runs_on_disk(), '3', 'the next run prunes them');
	$loader->fails_ok([ "$folder/000003", $series ], qr/one run of a series/, 'a run is not loaded alone');
	loads([3], 'a run with no files is marked');

	sync('DELETE FROM t WHERE k = 2');
	sync('DELETE FROM t WHERE k = 3', full => \1);
	sync('DELETE FROM t WHERE k = 4');
	loads([ 4, 5, 6 ], 'a full run does not excuse the runs before it');
};

subtest 'a second table' => sub {
	$hbase->create_table('series_second', ['d']);
	sync('DELETE FROM t WHERE k = 5');
	$loader->fails_ok([ @$_, $folder, 'series_second' ], qr/is new to this series, and $no_full_run/,
		"it is not given a difference alone @$_")
	  for [], ['--adopt'];
	is_deeply([ $hbase->scan('series_second', raw => 1) ], [], 'and stays empty');

	sync('SELECT', full => \1);
	sync('DELETE FROM t WHERE k = 6');
	loads([ 8, 9 ], 'it starts at the newest full run', table => 'series_second');
	sync('DELETE FROM t WHERE k = 7');
	is(runs_on_disk(), '7 8 9 10', 'the table that lags holds back pruning');
	loads([ 7 .. 10 ], 'and catches up');
};

subtest 'a truncated table' => sub {
	begin('series_truncated');
	loads([1], 'it is loaded');
	$hbase->truncate_table($series);
	loads([1], 'it starts again while the full run is there');

	sync(q{UPDATE t SET v = 'second' WHERE k = 1});
	$hbase->truncate_table($series);
	$loader->fails_ok([ $folder, $series ], qr/has been emptied.*$no_full_run/, 'and is refused once that is pruned');
	is_deeply([ $hbase->scan($series, raw => 1) ], [], 'it stays empty');
	sync('SELECT', full => \1);
	loads([3], 'until there is a new one');

	sync('SELECT', full => \1);
	$hbase->delete_rows($series, 0 .. 9);
	$loader->fails_ok([ $folder, $series ], qr/is empty after loading run 4/,
		'a full run that newer deletes hide does not count as loaded');
	sync('SELECT', full => \1);
	loads([5], 'a later one does');
};

subtest 'a table that the series itself leaves empty' => sub {
	begin('series_empty');
	loads([1], 'it is loaded');
	my $older = slurp_file("$folder/_loaded");
	sync(q{UPDATE t SET v = 'second'});
	sync('DELETE FROM t', max_deleted => 1);
	loads([ 2, 3 ], 'every row is deleted');
	replace_ledger($older);
	loads([ 2, 3 ], 'an older ledger does not take that for a truncation');
	sync('INSERT INTO t VALUES (1, NULL)');
	loads([4], 'a row of NULLs has no cell');
	sync(q{INSERT INTO t VALUES (2, 'third')});
	loads([5], 'and differences still follow');
};

subtest 'a table that another tool filled' => sub {
	my $others = q{ UNION ALL VALUES ('1', 'other', 'q', 'old'), ('stray', 'd', 'v', 'old')};
	my $put = sub {
		$hbase->put($series, { key => $_[0], family => $_[1], qualifier => $_[2], value => 'old', ts => 5 });
	};

	begin('series_adopted');
	sync('UPDATE t SET v = NULL WHERE k = 2', full => \1);
	$put->('1', 'other', 'q');
	$loader->run_ok([ '--dry-run', $folder, $series ], qr/would load run 2/, 'other families do not matter');

	$put->(@$_) for [qw(1 d v)], [qw(1 d stale)], [qw(2 d v)], [qw(stray d v)];
	$loader->fails_ok([ $folder, $series ], qr/already hold rows.*--adopt/s, 'its own take --adopt');
	loads([2], "which clears stale values from the query's rows alone", adopt => 1, besides => $others);
	sync('DELETE FROM t WHERE k = 1');
	loads([3], 'and is needed only once', besides => $others);
};

subtest 'a ledger that does not match the folder' => sub {
	my $lost = qr/was last given run \d, but the runs in this folder do not lead on from it/;

	begin('series_gaps');
	loads([1], 'it is loaded');
	my $older = slurp_file("$folder/_loaded");
	sync("DELETE FROM t WHERE k = $_") for 1 .. 3;

	rename "$folder/000003", "$folder/aside" or die "could not move a run: $!";
	$loader->fails_ok([ $folder, $series ], $lost, 'a missing run stops the load');
	rename "$folder/aside", "$folder/000003" or die "could not move a run: $!";
	loads([ 2 .. 4 ], 'before its first run');

	sync('SELECT', full => \1);
	replace_ledger($older);
	$loader->fails_ok([ $folder, $series ], qr/$lost.*--adopt/s, 'a ledger older than the pruned runs');
	loads([5], 'takes a full run and --adopt', adopt => 1);

	my $foreign = slurp_file("$folder/_loaded");
	$node->sql("SELECT hfile_remove('$series')");
	sync('SELECT') for 1 .. 6;
	replace_ledger($foreign);
	$loader->fails_ok([ $folder, $series ], $lost, 'equal numbers in another series are not trusted');
};

subtest 'a family whose cells expire' => sub {
	begin('series_expiring');
	$hbase->create_table('series_ttl', { d => { ttl => 86400 } });
	loads([1], 'takes a full run', table => 'series_ttl');
	sync('DELETE FROM t WHERE k = 1');
	$loader->fails_ok([ $folder, 'series_ttl' ], qr/family "d" has a TTL, and run 2 holds only changes/, 'but no other');
};

done_testing();
