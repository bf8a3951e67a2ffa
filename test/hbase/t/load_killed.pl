# hfile-load killed at each of its steps, and meeting the server or another loader while it works.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Loader;
use HFileTest::Node;
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $loader = HFileTest::Loader->new($hbase);

$node->sql(q{CREATE TABLE t AS SELECT i::text k, 0 v FROM generate_series(100, 999) i});
my $query = q{SELECT k, v AS "d:v", -v AS "x:v" FROM t};
my $cells = q{SELECT k, 'd', 'v', v::text FROM t UNION ALL SELECT k, 'x', 'v', (-v)::text FROM t};
my @load = ($node->directory('s'), 'load_killed');
my $round = 0;

# Deletes, changes and adds rows in both regions, and writes a run.
sub change
{
	my ($full) = @_;

	$round++;
	$node->sql(<<~"SQL");
		DELETE FROM t WHERE k::int % 31 = $round;
		UPDATE t SET v = $round WHERE k::int % 3 = $round % 3;
		INSERT INTO t VALUES ('100$round', $round), ('900$round', $round);
		SELECT hfile_sync('s', \$\$$query\$\$, '{"full": @{[ $full ? 'true' : 'false' ]}}');
		SQL
	return;
}

# With one thread, HBase's loader finishes a region before it turns to the next.
sub hold_at { return $loader->start([ '-Dhbase.loadincremental.threads.max=1', @load ], pause_at => [@_]); }

sub recovers
{
	my ($name) = @_;

	subtest $name => sub {
		is_deeply([ map { /^(\S+) hfile-load-/ } $loader->staged ], ['rwx------'], 'a private folder is left');
		$hbase->compact('load_killed');
		$loader->run_ok(\@load, qr/loaded run $round .*\n\z/, 'the same command finishes the job');
		$hbase->check_ok('load_killed', $node, $cells, as_loaded => 1, sample => 10);
		is_deeply([ $loader->staged ], [], 'and cleans up');
	};
	return;
}

$hbase->create_table('load_killed', [qw(d x)], splits => ['5']);

change();
$loader->kill(hold_at('Going to connect to server', 2));
is_deeply([ sort map { $_->{files}{d} } $hbase->regions('load_killed') ], [ 0, 1 ], 'one region is loaded');
change();
change('full');
recovers('killed in the first load, with a newer full run since');

for my $step (
	[ 'while copying', 'copied' ],
	[ 'before the rename of the ledger', 'wrote' ],
	[ 'after a file is cut', 'Successfully split' ],
	[ 'between two regions', 'Going to connect to server', 2 ],
	[ 'before the second run is recorded', 'HBase took', 2 ],
	[ 'between two runs', 'recorded' ])
{
	my ($name, @message) = @$step;

	change() for 1, 2;
	$loader->kill(hold_at(@message));
	recovers("killed $name");
}

subtest 'while a loader works on a series' => sub {
	change();
	my $first = hold_at('recorded');
	my $loaded = $round;

	like($node->messages(q{SELECT hfile_remove('s')}), qr/ERROR:  55006/, 'the server does not remove it');
	change();
	ok(-d $node->directory('s', sprintf '%06d', $loaded), 'or prune it');

	$hbase->create_table('load_beside', [qw(d x)]);
	change('full');
	$loader->run_ok([ $load[0], 'load_beside' ], qr/\Aload_beside: loaded run $round /,
		'a loader of another table goes ahead');

	my $second = $loader->start(\@load, until => qr/waiting for another hfile-load/);
	$loader->finish_ok($first, qr/loaded run $loaded .*\n\z/, 'the first loader finishes');
	$loader->finish_ok($second, qr/\A.*waiting.*\n.*loaded run @{[ $loaded + 1 ]} .*\n.*loaded run $round /,
		'one of the same table waits, and takes only what is left');
	$hbase->check_ok('load_killed', $node, $cells, as_loaded => 1, sample => 10);
	$loader->run_ok([ $load[0], 'load_beside' ], qr/up to date/, 'neither lost the other entry');
};

subtest 'while a loader works on an export' => sub {
	my @export = ($node->directory('e'), 'load_held');

	$node->export('e', $query);
	$hbase->create_table('load_held', [qw(d x)]);
	my $process = $loader->start(\@export, pause_at => ['began']);
	like($node->messages($node->export_sql('e', $query, { overwrite => \1 })),
		qr/ERROR:  55006/, 'the server does not overwrite it');
	like($node->messages(q{SELECT hfile_remove('e')}), qr/ERROR:  55006/, 'or remove it');

	$hbase->call('hdfs', folder => $loader->staging, delete => 1);
	like($loader->finish($process)->{err}, qr/error: HBase (could not load|did not take)/,
		'staged files that vanish are a failure');
	$loader->run_ok(\@export, qr/loaded the export/, 'and the export still counts as pending');
	is($node->messages(q{SELECT hfile_remove('e')}), '', 'afterwards it can be removed');
};

subtest "other jobs' staged copies" => sub {
	my %days = ('hfile-load-old' => 8, 'hfile-load-recent' => 6, 'unrelated' => 8);

	$hbase->call('hdfs', folder => $loader->staging . "/$_", age => $days{$_} * 86_400_000) for keys %days;
	$loader->run_ok(\@load, qr/up to date/, 'a loader runs');
	is_deeply([ map { (split)[1] } $loader->staged ], [qw(hfile-load-recent unrelated)],
		'only those older than a week are gone');
};

done_testing();
