# Jobs under pg_cron, which runs them through libpq or in background workers.
use strict;
use warnings FATAL => 'all';

use HFileTest::Node qw(literal);
use HFileTest::Store;
use Test::More;

my %nodes = map { $_ => HFileTest::Store->create($_) } qw(libpq workers);
plan skip_all => 'pg_cron is not packaged for this PostgreSQL'
  if !$nodes{libpq}->sql("SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_cron'");

my $rows = 'SELECT i, i AS "f:q" FROM generate_series(1, 10) i';
my %jobs = (
	rows => 'INSERT INTO log ' . HFileTest::Node->export_sql('rows', $rows),
	empty => HFileTest::Node->export_sql('empty', "$rows WHERE false"),
	empty_cells => HFileTest::Node->aggregate_sql('empty_cells', "SELECT 'k', 'f', 'q', 'v' WHERE false"),
	sync => 'SELECT hfile_sync(\'sync\', ' . literal($rows) . ')',
	failing => HFileTest::Node->export_sql('failing', "$rows WHERE 1 / (i - 10) = 0"),
	taken => HFileTest::Node->export_sql('taken', $rows));

foreach my $mode (sort keys %nodes)
{
	my $node = $nodes{$mode};
	$node->append_conf('postgresql.conf', join "\n",
		"shared_preload_libraries = 'pg_cron'", 'max_worker_processes = 16', 'max_connections = 20',
		'cron.host = ' . literal($node->host),
		'cron.use_background_workers = ' . ($mode eq 'workers' ? 'on' : 'off'));
	$node->restart;
	$node->sql('CREATE EXTENSION pg_cron; CREATE TABLE log OF hfile;' . $node->put_sql('taken', 1));

	# A job for "@reboot" runs as the server starts, where any other waits for a new minute.
	$node->sql(join '', map { "SELECT cron.schedule('$_', '\@reboot', " . literal($jobs{$_}) . ');' } keys %jobs);
	$node->restart;
	$node->poll_query_until('postgres',
		"SELECT count(*) = " . keys(%jobs) . " FROM cron.job_run_details WHERE end_time IS NOT NULL")
	  or die 'the jobs did not finish';
	$node->poll_query_until('postgres',
		"SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type = 'pg_cron'") or die 'a worker hangs';

	my %runs = map { $_->{jobname} => $_ }
	  $node->rows('SELECT jobname, status, return_message FROM cron.job_run_details JOIN cron.job USING (jobid)');
	is($runs{$_}{status}, 'succeeded', "$mode: job $_ succeeds") for qw(rows empty empty_cells sync);
	is($runs{$_}{status}, 'failed', "$mode: job $_ fails") for qw(failing taken);
	like($runs{failing}{return_message}, qr/division by zero/, "$mode: with the query's error");
	like($runs{taken}{return_message}, qr/already exists.*overwrite/s, "$mode: or ours, and its hint");

	is( $node->sql("SELECT string_agg(concat_ws(':', name, rows_put, files), ' ') FROM hfile_list()"),
		'empty:0:0 empty_cells:0:0 rows:10:1 sync:10:1 taken:1:1',
		"$mode: what succeeded is published, empty results too");
	ok(-f $node->sql('SELECT path FROM log'), "$mode: a job can log its files");
	is($node->staging, '', "$mode: nothing is left");
	$node->stop;
}

done_testing();
