# A series on disk: pruning, loaders, stale snapshots, the clock and damage.
use strict;
use warnings FATAL => 'all';

use File::Path qw(remove_tree);
use HFileTest::Store;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = HFileTest::Store->create('main');
my $value = 0;

sub sync { return $node->messages($node->sync_sql($_[0], ++$value)); }

sub runs
{
	return join ' ', map { 0 + $_ } grep { /^\d/ } split / /, $node->names($_[0]);
}

sync('s') for 1 .. 3;
is(runs('s'), '1 2 3', 'with no ledger nothing is pruned');
$node->write_ledger('s');
sync('s');
is(runs('s'), '1 2 3 4', 'nor with no table in it');
$node->write_ledger('s', 4, 0);
sync('s');
is(runs('s'), '1 2 3 4 5', 'nor while a table has loaded nothing');
$node->write_ledger('s', 4, 2);
is($node->sql("SELECT string_agg(run || ':' || loaded, ' ') FROM hfile_list('s')"),
	'1:true 2:true 3:false 4:false 5:false', 'the list shows the runs that every table has loaded');
$node->sql('BEGIN;' . $node->sync_sql('s', 0) . 'ROLLBACK');
is(runs('s'), '1 2 3 4 5', 'a run that rolls back prunes nothing');
sync('s');
is(runs('s'), '3 4 5 6', 'one that commits prunes those');

$node->write_ledger('s', 6, 6);
my $lock = $node->lock_as_loader('s/_series.json');
is(sync('s') . runs('s'), '3 4 5 6 7', 'while a loader works a run is added, but none pruned');
like($node->messages("SELECT hfile_remove('s')"), qr/55006: series "s" is being loaded/, 'nor the series removed');
undef $lock;
$node->write_ledger('s', 7, 7);
is(sync('s') . runs('s'), '8', 'the newest run is always kept');
is(sync('s') . runs('s'), '8 9', 'and the series goes on from it');

$node->write_file('s/_loaded', '{"tables": [');
like(sync('s'), qr/WARNING: .*could not read the ledger of series "s"/, 'a damaged ledger is reported');
is(runs('s'), '8 9 10', 'and stops only the pruning');

# A run from an old snapshot would take HBase back in time.
$node->sql('CREATE TABLE t AS SELECT 1 AS v');
my $from_table = $node->sync_sql('snap', '(SELECT v FROM t)');
my $session = $node->session;
$session->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
$node->sql("UPDATE t SET v = 2; $from_table");
like($node->session_messages($session, "$from_table ROLLBACK;"),
	qr/could not serialize access to series "snap"/, 'a snapshot older than the last run\'s is refused');
is($session->query_safe($from_table), 2, 'and a retry succeeds');

$session->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
$node->sql($from_table);
is($session->query_safe("$from_table COMMIT;"), 4, 'a run that saw the same data is followed, not forked');
$session->quit;

my $manifest = $node->manifest('snap/000004');
$manifest->{run}{snapshot} += 1_000_000;
$node->write_file('snap/000004/_manifest.json', $manifest);
is($node->sql($from_table), 5, 'a server restored to an earlier point may go on');

# The directory's clock, as if the system's had been set back by an hour.
my $ahead = (time + 3600) * 1000;
$node->write_file('.staging/clock', sprintf "%019d\n", $ahead);
sync('clock');
$node->stop('immediate');
$node->start;
$node->export('later', q{SELECT 'k', 'v' AS "f:q"});
is($node->version('clock/000001') . ' ' . $node->version('later'), ($ahead + 1) . ' ' . ($ahead + 2),
	'default timestamps only grow, across sessions and crashes');
$node->write_file('.staging/clock', "noon\n");
like(sync('clock'), qr/XX001: file ".*clock" is damaged/, 'a damaged clock is an error');
unlink $node->directory('.staging/clock') or die $!;
sync('clock');
cmp_ok($node->version('clock/000002'), '>', $ahead + 1, 'without it a series still moves forward');

sub state_of { return "$_[0]/000003/" . $node->manifest("$_[0]/000003")->{run}{state}{path}; }

my %damage = (
	missing_state => [ qr/state of run 3 is missing/, sub { unlink $node->directory(state_of(@_)) } ],
	short_state => [ qr/size and checksum/, sub { truncate $node->directory(state_of(@_)), 100 } ],
	altered_state => [
		qr/size and checksum/,
		sub { $node->write_file(state_of(@_), slurp_file($node->directory(state_of(@_))) ^ "\0" x 40 . "\1") }
	],
	missing_manifest => [ qr/Run 3 has no valid manifest/, sub { unlink $node->directory("$_[0]/000003/_manifest.json") } ],
	bad_manifest => [ qr/Run 3 has no valid manifest/, sub { $node->write_file("$_[0]/000003/_manifest.json", '{}') } ],
	bad_marker => [ qr/_series.json" is not a JSON object/, sub { $node->write_file("$_[0]/_series.json", '') } ],
	gap => [ qr/Run 2 is missing/, sub { remove_tree $node->directory("$_[0]/000002") } ],
	no_runs => [ qr/It has no run/, sub { remove_tree glob $node->directory("$_[0]/0*") } ],
	renumbered => [ qr/run 4 holds something else/, sub {
		remove_tree $node->directory("$_[0]/00000$_") for 1, 2;
		rename $node->directory("$_[0]/000003"), $node->directory("$_[0]/000004") } ],
	lost_newest => [ qr/loaded run 3, but the newest run here is 2/, sub {
		$node->write_ledger($_[0], 3);
		remove_tree $node->directory("$_[0]/000003") } ],
	other_newest => [ qr/another run 3/, sub {
		$node->write_file("$_[0]/_loaded",
			{ format_version => 1, tables => [ { loaded_run => 3, loaded_id => 'a' x 32 } ] }) } ]);

foreach my $series (sort keys %damage)
{
	my ($detail, $inflict) = @{ $damage{$series} };
	$node->sql(join '', map { $node->sync_sql($series, $_) } 1 .. 3);
	$inflict->($series);
	like(sync($series),
		qr/XX001: series "$series" is damaged\nDETAIL: .*$detail.*\nHINT:  To start again, call hfile_remove\('$series'\)/,
		"$series: an error that says how to start again");
	is($node->sql("BEGIN; SELECT hfile_remove('$series');" . $node->sync_sql($series, 1) . 'COMMIT;') . ' ' . $node->names($series),
		"t\n1 000001 _series.json", "$series: and that works");
}

unlink $node->directory('s/_series.json') or die $!;
like(sync('s'), qr/XX001: series "s" is damaged\nDETAIL:  It has runs but no _series.json/, 'a missing marker');
is($node->staging, '', 'nothing is left');

done_testing();
