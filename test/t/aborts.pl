# However a transaction fails, it publishes nothing, leaves nothing, and can be run again.
use strict;
use warnings FATAL => 'all';

use HFileTest::Store;
use Test::More;

my $node = HFileTest::Store->create('main', conf => 'max_prepared_transactions = 2');
my $session = $node->session;

# Streams enough to roll several files, and then evaluates something at its last row.
sub job
{
	my ($name, $last) = @_;
	return $node->export_sql(
		$name,
		qq{SELECT lpad(i::text, 9, '0'), md5(i::text) AS "f:q",
			CASE WHEN i = 50000 THEN ($last)::text END AS "f:last"
		   FROM generate_series(1, 50000) i},
		{ presorted => \1, max_file_size => '256kB', compression => 'none' }) . ';';
}

sub nothing_left_ok
{
	my ($name, $messages, $expected) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	like($messages, $expected, "$name: the message");
	is($node->version($name) . $node->staging, 'absent', "$name: nothing published or left");
	$node->sql($node->put_sql($name, 1));
	is($node->version($name), 1, "$name: a rerun succeeds");
	return;
}

sub staged_files { return scalar grep { m{/f/} } split / /, $node->staging; }

nothing_left_ok('error', $node->messages(job('error', '1 / (i - 50000)')), qr/22012: division by zero/);

$node->session_messages($session, 'BEGIN;' . job('rollback', 1));
cmp_ok(staged_files(), '>', 3, 'files are staged until the transaction ends');
is($node->version('rollback'), 'absent', 'and not published');
nothing_left_ok('rollback', $node->session_messages($session, 'ROLLBACK;'), qr/^$/);

foreach my $case ([ cancel => qr/due to user request/ ], [ terminate => qr/administrator command/ ])
{
	my ($verb, $expected) = @$case;
	nothing_left_ok($verb, do {
		my $messages = $node->messages(job($verb, "pg_${verb}_backend(pg_backend_pid()) || pg_sleep(60)::text"));
		# A dying backend tells its client first, and cleans up afterwards.
		$node->wait_until('the backend to end', sub { $node->sql(
			"SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'") == 2 });
		$messages;
	}, $expected);
}

nothing_left_ok('timeout',
	$node->messages("SET statement_timeout = '500ms';" . job('timeout', 'pg_sleep(60)')),
	qr/57014: canceling statement due to statement timeout/);

nothing_left_ok(
	'temp_file_limit',
	$node->messages(
		"SET hfile_export.work_mem = '1MB'; SET temp_file_limit = '1MB';"
		  . $node->export_sql('temp_file_limit',
			'SELECT i, repeat(md5(i::text), 40) AS "f:q" FROM generate_series(1, 10000) i')),
	qr/53400: temporary file size exceeds "?temp_file_limit/);

nothing_left_ok('prepare',
	$node->messages('BEGIN;' . $node->put_sql('prepare', 1) . "PREPARE TRANSACTION 'p';"),
	qr/0A000: cannot PREPARE a transaction that has written or removed an export/);

is( $node->messages(
		'BEGIN; SAVEPOINT s;' . $node->put_sql('undone', 1)
		  . "ROLLBACK TO s; PREPARE TRANSACTION 'p'; COMMIT PREPARED 'p';") . $node->staging,
	'',
	'a transaction whose export was rolled back may be prepared');

# Write skew, which PostgreSQL finds only after our last checks and our intent.
$node->sql('CREATE TABLE skew (n integer)');
my $skew = 'BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO skew SELECT count(*) FROM skew;';
$session->query_safe($skew . $node->put_sql('serialization', 1));
$node->sql("$skew COMMIT;");
nothing_left_ok('serialization', $node->session_messages($session, 'COMMIT;'),
	qr/could not serialize access.*during commit attempt/s);

$node->sql('CREATE TABLE once (n integer UNIQUE DEFERRABLE INITIALLY DEFERRED)');
nothing_left_ok('deferred',
	$node->messages('BEGIN; INSERT INTO once VALUES (1), (1);' . $node->put_sql('deferred', 1) . 'COMMIT;'),
	qr/23505: duplicate key/);

$session->query_safe('BEGIN;' . $node->put_sql('disconnect', 1));
$session->quit;
$node->wait_until('the backend to clean up', sub { $node->staging eq '' });
is($node->version('disconnect'), 'absent', 'a client that goes away publishes nothing');

done_testing();
