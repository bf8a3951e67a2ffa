# The recipes of docs/jobs.md, run from the page.
use strict;
use warnings FATAL => 'all';

use HFileTest::Cron qw(preload_cron run_cron_jobs);
use HFileTest::HBase;
use HFileTest::Loader;
use HFileTest::Node;
use HFileTest::Page;
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);
use Test::More;

my $node = HFileTest::Node->create('primary', allows_streaming => 1);
my $hbase = HFileTest::HBase->new;
my $loader = HFileTest::Loader->new($hbase);
my $page = HFileTest::Page->new('docs/jobs.md');

sub load_ok
{
	my ($table, $folder) = @_;
	return $loader->run_ok([ $folder, $table ], qr/loaded/, 'load ' . $folder =~ s/.*exports.//r);
}

sub listed
{
	my ($prefix) = @_;
	return $node->sql("SELECT string_agg(name, ' ' ORDER BY name) FROM hfile_list() WHERE name ^\@ '$prefix'");
}

sub export_days_ago
{
	my ($name, $days) = @_;
	my $manifest = $node->directory($name, '_manifest.json');

	$node->export($name, q{SELECT 'k', 'v' AS "d:q"});
	my $text = slurp_file($manifest) =~ s/"(?:started|finished)": *\K(\d+)/$1 - $days * 86_400_000/ger;
	unlink $manifest;
	return append_to_file($manifest, $text);
}

subtest 'a nightly export, and retention' => sub {
	plan skip_all => 'pg_cron is not packaged for this PostgreSQL' if !preload_cron($node);
	$node->sql(join '', 'CREATE EXTENSION pg_cron;', map { $page->section($_) } 'A nightly export with a log', 'Retention');

	$node->sql('ALTER TABLE orders RENAME total TO amount');
	is(run_cron_jobs($node, 'export-orders')->{'export-orders'}{status}, 'failed', 'a failed run shows');
	is($node->sql('SELECT count(*) FROM export_log') . listed('orders/'), '0', 'and logs and publishes nothing');

	$node->sql('ALTER TABLE orders RENAME amount TO total');
	is(run_cron_jobs($node, 'export-orders')->{'export-orders'}{status}, 'succeeded', 'the job runs');
	my ($logged) = $node->rows('SELECT logged::date AS day, path, bytes FROM export_log');
	my $tonight = "orders/$logged->{day}";
	is_deeply([ glob $node->directory($tonight, 'd/*') ], [ $logged->{path} ], 'the log names its file');
	is(-s $logged->{path}, $logged->{bytes}, 'and gives the size');

	$hbase->create_table($_, ['d']) for qw(job_orders job_past);
	load_ok('job_orders', $node->directory($tonight));
	$hbase->check_ok('job_orders', $node,
		q{SELECT id::text, 'd', q, v FROM orders, LATERAL (VALUES ('status', status), ('total', total::text)) c (q, v)},
		as_loaded => 1);

	export_days_ago(@$_) for [ 'orders/old', 8 ], [ 'orders/recent', 6 ], [ 'orders/unloaded', 8 ], [ 'other', 8 ];
	load_ok('job_past', $node->directory($_)) for qw(orders/old orders/recent other);
	is(run_cron_jobs($node, 'prune-orders')->{'prune-orders'}{status}, 'succeeded', 'retention runs');
	is(listed('o'), "$tonight orders/recent orders/unloaded other", 'and removes only what is old and loaded');
	$node->sql('DELETE FROM cron.job');
};

subtest 'incremental exports' => sub {
	my ($setup, $run) = $page->section('Incremental exports');
	my $runs = 0;
	my $run_ok = sub {
		my ($rows, $name) = @_;
		is($node->sql($run), $rows, $name);
		$hbase->load('job_tickets', $node->directory(sprintf 'tickets/%06d', ++$runs));
		$hbase->check_ok('job_tickets', $node, q{SELECT id::text, 'd', 'status', status FROM tickets WHERE NOT deleted},
			as_loaded => 1, name => 'and HBase equals the table');
	};

	$hbase->create_table('job_tickets', ['d']);
	$node->sql("$setup INSERT INTO tickets SELECT i, 'open' FROM generate_series(1, 10) i");
	$run_ok->(10, 'the first run exports every row');

	# A prepared transaction is as open as any other, and needs no second session.
	$node->append_conf('postgresql.conf', 'max_prepared_transactions = 1');
	$node->restart;
	$node->sql(<<~'SQL');
		BEGIN;
		INSERT INTO tickets VALUES (11, 'late');
		SAVEPOINT s;
		UPDATE tickets SET status = 'late' WHERE id = 1;
		UPDATE tickets SET deleted = true WHERE id = 2;
		PREPARE TRANSACTION 'long';
		INSERT INTO tickets VALUES (12, 'early');
		UPDATE tickets SET status = 'early' WHERE id = 3;
		SQL
	$run_ok->(2, 'a run passes over an open transaction, and takes younger ones');
	$run_ok->('', 'the next repeats nothing');

	$node->sql("COMMIT PREPARED 'long'; BEGIN; $run ROLLBACK");
	$run_ok->(3, 'once it commits, its rows are exported, even after a run that rolled back');
	$run_ok->('', 'and only once');
};

subtest 'check before publishing' => sub {
	my ($trial, $job) = $page->section('Check before publishing');
	my $published = sub { $node->sql("SELECT count(*) FROM hfile_scan('prices') WHERE kind = 'put'") };

	is($node->sql($trial), "100\nsku-1|1.5\nsku-10|15.0", 'a trial can be read');
	ok(!-e $node->directory('trial'), 'and leaves nothing');

	$node->sql($job);
	is($published->(), 100, 'the job publishes a first export');
	$node->sql('UPDATE prices SET price = NULL WHERE price <= 16.5');
	like($node->messages($job), qr/the export has 89 prices, but the last had 100/, 'refuses one that has shrunk');
	is($published->(), 100, 'which leaves the last in place');
	$node->sql("UPDATE prices SET price = 1 WHERE sku = 'sku-1'; $job");
	is($published->(), 90, 'and replaces it with one that passes');
};

subtest 'one table from several standbys' => sub {
	my ($setup, $plan, $first_part) = $page->section('One table from several standbys');
	my @parts = ($first_part, $first_part =~ s/, 1\)/, 2)/r);
	my @standbys = map { HFileTest::Node->new("standby$_") } 1, 2;

	$node->sql($setup);
	$node->backup('base');
	foreach my $standby (@standbys)
	{
		$standby->init_from_backup($node, 'base', has_streaming => 1);
		$standby->make_directory;
		$standby->start;
	}

	$standbys[1]->sql('SELECT pg_wal_replay_pause()');
	$standbys[1]->poll_query_until('postgres', "SELECT pg_get_wal_replay_pause_state() = 'paused'")
	  or die 'replay did not pause';
	$node->sql("UPDATE readings SET celsius = -celsius; $plan");
	like($standbys[1]->messages($parts[1]), qr/P0002: query returned no rows/, 'a standby that lags fails');
	$standbys[1]->sql('SELECT pg_wal_replay_resume()');

	$hbase->create_table('job_readings', ['d'], splits => [ pack 'q>', 1500 ]);
	foreach my $i (reverse keys @standbys)
	{
		$node->wait_for_catchup($standbys[$i]);
		$standbys[$i]->sql($parts[$i]);
		is($hbase->load('job_readings', $standbys[$i]->directory('readings/2024-01-02', $i + 1)),
			1, 'a part fits its region');
	}
	$hbase->check_ok('job_readings', $node, <<~'SQL', name => 'the parts make the table, with one timestamp');
		SELECT int8send(id), 'd', 'celsius', celsius::text, floor(extract(epoch FROM ts) * 1000)
		FROM readings, export_plan WHERE part = 1
		SQL
};

done_testing();
