# Exports and syncs on a streaming standby, and transactions whose outcome a server cannot know.
use strict;
use warnings FATAL => 'all';

use HFileTest::Node qw(literal);
use HFileTest::Store;
use Test::More;

my $primary = HFileTest::Store->create_with_faults('primary', allows_streaming => 1);
$primary->sql('CREATE TABLE t AS SELECT i AS k, i AS v FROM generate_series(1, 100) i');
$primary->sql('CREATE TABLE attempts (name text)');
$primary->backup('base');

my $standby = HFileTest::Store->new('standby');
$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->make_directory;
$standby->append_conf('postgresql.conf', 'max_standby_streaming_delay = 0');
$standby->start;

my $query = 'SELECT k, v AS "f:v" FROM t';
my $sync = 'SELECT run, rows_put FROM hfile_sync(\'series\', ' . literal($query) . ')';

is(($standby->export('plain', $query))[0]{rows}, 100, 'a standby exports');
like($standby->version('plain'), qr/^\d+$/, 'and publishes');
$standby->sql($standby->put_sql('plain', 2, overwrite => \1));
is($standby->version('plain'), 2, 'it overwrites');
$standby->sql("SELECT hfile_remove('plain')");
is($standby->version('plain'), 'absent', 'it removes');

is($standby->sql($sync), '1|100', 'it syncs');
$primary->sql('UPDATE t SET v = -v WHERE k <= 3');
$primary->wait_for_catchup($standby);
is($standby->sql($sync), '2|3', 'and then writes what it has replayed since');

my $session = $standby->session;
$session->query_until(qr/started/,
	"\\echo started\n" . $standby->export_sql('conflict', qq{SELECT k, pg_sleep(600)::text AS "f:v" FROM t}) . ";\n");
$standby->poll_query_until('postgres', "SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
isnt($standby->staging, '', 'an export is under way');
$primary->sql('BEGIN; LOCK t; COMMIT');
like($standby->session_messages($session, 'SELECT'), qr/conflict with recovery/, 'a conflict cancels it');
is($standby->version('conflict') . $standby->staging, 'absent', 'and nothing is left');
$session->quit;

# From here on both servers share the primary's directory.
my $shared = 'SET hfile_export.directory = ' . literal($primary->directory) . ';';
$session = $primary->session;
$session->query_safe('BEGIN;' . $primary->put_sql('contested', 1));
like($standby->messages($shared . $standby->put_sql('contested', 2)),
	qr/55006: name "contested" is in use by another transaction/, 'servers respect one another\'s names');
$session->query_safe('COMMIT');
$session->quit;
is($primary->version('contested'), 1, 'and leave one another\'s work alone');

# Kills the primary's backend at the first step after the intent is written.
sub crash_with_intent
{
	my ($name) = @_;
	for (my $step = 1;; $step++)
	{
		$primary->crash("SELECT hfile_list(); BEGIN; INSERT INTO attempts VALUES ('$name'); SELECT fault_arm('k', $step);"
			  . $primary->put_sql($name, 1) . "COMMIT; SELECT fault_arm('-', 0);") or die 'no intent';
		my ($intent) = grep { m{/intent$} && -s $primary->directory('.staging', $_) } split / /, $primary->staging;
		return $primary->directory('.staging', $intent) if $intent;
	}
}

sub state_on { return $_[0]->sql("$shared SELECT state FROM hfile_list() WHERE name = '$_[1]'"); }

crash_with_intent('unsure');
is(state_on($standby, 'unsure'), 'in_doubt', 'a standby does not judge the primary\'s xid');
like($standby->messages($shared . $standby->put_sql('unsure', 2)),
	qr/55006: name "unsure" is held by an interrupted transaction/, 'the name stays taken');
# The WAL writer can take over a step, which moves the kill to the far side of the commit record.
is( state_on($primary, 'unsure') . $primary->staging,
	$primary->sql("SELECT 'published' FROM attempts WHERE name = 'unsure'"),
	'the primary knows how it ended');

my $intent = crash_with_intent('orphan');
$primary->stop;
$standby->promote;
is(state_on($standby, 'orphan'), 'in_doubt', 'nor does a promoted standby judge it');
is( $standby->sql("$shared SELECT path FROM hfile_list() WHERE name = 'orphan'"),
	$intent =~ s/intent$/1/r, 'the list says where the files are');
is($standby->messages($shared . $standby->put_sql('other', 1)), '', 'other names are free');

rename $intent, $intent =~ s/intent$/committed/r or die "could not rename $intent: $!";
is(state_on($standby, 'orphan'), 'published', 'renaming the intent settles it as committed');
is($primary->version('orphan') . $primary->staging, 1, 'whole, with nothing left');

$primary->start;
$intent = crash_with_intent('unwanted');
$primary->stop;
unlink $intent or die "could not delete $intent: $!";
is(state_on($standby, 'unwanted') . $primary->staging, '', 'deleting the intent settles it as aborted');

done_testing();
