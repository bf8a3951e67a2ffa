# Sessions that work in one directory at once, and one session that does a great deal.
use strict;
use warnings FATAL => 'all';

use HFileTest::Store;
use IPC::Run;
use List::Util qw(uniq);
use Test::More;

# With so few descriptors, the server cannot keep one for each file or each export.
# Test servers fill what they allocate, which for thousands of full-size sort buffers takes minutes.
my $node = HFileTest::Store->create_with_faults('main', conf => "max_connections = 30\nhfile_export.work_mem = 1MB");
my ($postmaster) = split /\n/, PostgreSQL::Test::Utils::slurp_file($node->data_dir . '/postmaster.pid');
PostgreSQL::Test::Utils::system_or_bail('prlimit', "--pid=$postmaster", '--nofile=200');
my $session = $node->session;

# Starts the scripts at one instant, and returns the messages of each.
sub race
{
	my (@scripts) = @_;
	my @messages = ('') x @scripts;
	$session->query_safe('SELECT pg_advisory_lock(1)');
	my @clients = map {
		IPC::Run::start([ qw(psql -XAtq -d), $node->connstr('postgres') ],
			'<', \"SELECT pg_advisory_lock_shared(1); $scripts[$_];\n", '>', '/dev/null', '2>', \$messages[$_]);
	} 0 .. $#scripts;
	$node->wait_until('the sessions to line up', sub {
		$_->pump_nb for @clients;
		$node->sql('SELECT count(*) FROM pg_locks WHERE NOT granted') == @scripts });
	$session->query_safe('SELECT pg_advisory_unlock(1)');
	$_->finish for @clients;
	return @messages;
}

my $rows = 'SELECT i, i AS "f:q" FROM generate_series(1, 100) i';

my @messages = race(map {
	my $client = $_;
	join '', map { $node->export_sql("shared/$_/$client", $rows) . '; SELECT hfile_list();'
		  . ($_ % 2 ? '' : "SELECT hfile_remove('shared/$_/$client');") } 1 .. 10;
} 1 .. 16);
is(join('', @messages), '', 'sixteen sessions export, list and remove at once');
my @versions = map { $node->version($_) } split /\n/, $node->sql('SELECT name FROM hfile_list()');
is(scalar(uniq grep { /^\d+$/ } @versions), 80, 'each export is whole, and has a timestamp of its own');
is($node->names('shared'), '1 3 5 7 9', 'folders that became empty are gone');

@messages = race(map { $node->put_sql('prize', $_) } 1 .. 16);
my @winners = grep { $messages[ $_ - 1 ] eq '' } 1 .. 16;
is("@winners", $node->version('prize'), 'of sixteen with one name, exactly one wins');
is(scalar(grep { /in use by another transaction|already exists/ } @messages), 15, 'the others are told why');

@messages = race(map { $node->put_sql($_ % 2 ? 'nest' : 'nest/egg', 1) } 1 .. 16);
is(scalar(grep { $_ eq '' } @messages), 1, 'so too if one name lies inside the other');

@messages = race(map { $node->sync_sql('chain', $_) x 5 } 1 .. 8);
my $refused = () = "@messages" =~ /in use by another transaction|could not serialize/g;
my @runs = map { $node->manifest("chain/$_") } grep { /^\d/ } split / /, $node->names('chain');
is(@runs + $refused, 40, 'each of the syncs of one series adds a run or is refused');
is_deeply([ map { $_->{predecessor} } @runs ], [ undef, map { $_->{id} } @runs[ 0 .. $#runs - 1 ] ],
	'and the runs form one chain');

$session->query_safe('BEGIN;' . $node->put_sql('a/b', 1) . $node->sync_sql('chain', 0) . "SELECT hfile_remove('prize');");
like($node->messages($_), qr/55006: name ".*" is in use by another transaction/, 'refused: ' . substr $_, 0, 40)
  for $node->put_sql('a/b', 2), $node->put_sql('a', 2), $node->put_sql('a/b/c', 2), $node->sync_sql('chain', 1),
  $node->put_sql('prize', 2, overwrite => \1), "SELECT hfile_remove('chain')";
is($node->messages($node->put_sql('a/c', 2)), '', 'a name beside a claimed one is free');
$session->query_safe('ROLLBACK');

# A thousand exports in one transaction, and one export of many files.
$node->sql(q{SELECT hfile_agg('group/' || i % 1000) WITHIN GROUP (ORDER BY i, 'f', 'q', i)
	FROM generate_series(1, 2000) i GROUP BY i % 1000});
is($node->sql("SELECT count(*), sum(cells) FROM hfile_list() WHERE name LIKE 'group/%'"),
	'1000|2000', 'one statement makes 1,000 exports');
my @files = $node->aggregate('wide',
	q{SELECT i, 'f' || f, 'q', md5(i::text) FROM generate_series(1, 4) i, generate_series(1, 256) f},
	{ splits => [qw(2 3 4)], timestamp => 1 });
is(@files . ' ' . $node->version('wide'), '1024 1', '256 families are written side by side');
is($node->sql("SELECT count(*) FROM hfile_scan('wide')"), 1024, 'and read side by side');

# What a backend holds: descriptors, threads, memory contexts, and the C heap.
sub holdings
{
	my $pid = $session->query_safe('SELECT pg_backend_pid()');
	my $heap = $session->query_safe('SELECT heap_in_use()');
	my @descriptors = grep { readlink !~ m{/pgdata/} } glob "/proc/$pid/fd/*";
	my @threads = glob "/proc/$pid/task/*";
	return (scalar @descriptors, scalar @threads,
		$session->query_safe('SELECT sum(used_bytes) FROM pg_backend_memory_contexts'), $heap);
}

$session->query_safe(<<'END');
CREATE PROCEDURE churn(rounds integer) LANGUAGE plpgsql AS $$
DECLARE
    query text := 'SELECT i, repeat(md5(i::text), 30) AS "f:q", 1 / ($1 - i) AS "g:q"
                   FROM generate_series(100, 299) i';
BEGIN
    FOR round IN 1 .. rounds LOOP
        PERFORM hfile_export('churn', query, '{"overwrite": true}', 0);
        BEGIN
            PERFORM hfile_export('doomed', query, '{"presorted": true}', 299);
        EXCEPTION WHEN division_by_zero THEN NULL;
        END;
        IF round % 10 = 0 THEN
            PERFORM hfile_sync('churned', query, '{}', round % 100);
        END IF;
        COMMIT;
    END LOOP;
END $$;
CALL churn(100);
END
holdings();
my @before = holdings();
$session->query_safe('CALL churn(1000)');
my @after = holdings();
note "before: @before; after: @after";
is($after[0], $before[0], '1,000 exports and 1,000 failed ones leak no descriptor');
is($after[1], 1, 'nor a thread');
cmp_ok($after[2] - $before[2], '<', 8000, 'nor 8 bytes each in a memory context');
cmp_ok($after[3] - $before[3], '<', 100_000, 'nor 100 bytes each on the heap');
is($node->staging, '', 'nothing is left');
$session->quit;

# A reader is stopped once it holds its series' marker, while another role's series takes that name.
$node->sql('CREATE ROLE reader; GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO reader');
for my $case (
	[ 'scan', 1, q{hfile_scan('%s/000001')}, qr/\AERROR: .* does not exist/ ],
	[ 'verify', 2, q{hfile_verify('%s/000001')}, qr/\AERROR: .* does not exist/ ],
	[ 'list', 1, q{hfile_list('%s')}, qr/\A0\n\z/ ])
{
	my ($call, $opening, $from, $expected) = @$case;
	my $name = "swapped-$call";
	my $output = '';

	$node->sql('SET ROLE reader;' . $node->sync_sql($name, 1));
	my $client = IPC::Run::start(
		[   qw(psql -XAtq -d), $node->connstr('postgres'),
			-c => "SET ROLE reader; SET application_name = reader; DO 'BEGIN PERFORM fault_arm(''s'', $opening); END'",
			-c => sprintf("SELECT count(*) FROM $from", $name)
		],
		'>&', \$output);
	my $pid;
	$node->wait_until('the reader to stop', sub {
		$pid = $node->sql(q{SELECT pid FROM pg_stat_activity WHERE application_name = 'reader'});
		$pid && PostgreSQL::Test::Utils::slurp_file("/proc/$pid/stat") =~ /\) T /;
	});
	$node->sql("SELECT hfile_remove('$name');" . $node->sync_sql($name, 2));
	kill 'CONT', $pid;
	$client->finish;
	like($output, $expected, "a $call shows nothing of a series that replaced its own");
	$node->poll_query_until('postgres', "SELECT count(*) = 0 FROM pg_stat_activity WHERE pid = $pid") or die;
}

done_testing();
