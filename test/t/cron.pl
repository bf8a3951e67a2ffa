# Jobs under pg_cron, which runs them through libpq or in background workers.
use strict;
use warnings FATAL => 'all';

use HFileTest::Cron qw(preload_cron run_cron_jobs);
use HFileTest::Node qw(literal);
use HFileTest::Store;
use Test::More;

my %nodes = map { $_ => HFileTest::Store->create($_) } qw(libpq workers);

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
	preload_cron($node, 'max_worker_processes = 16', 'max_connections = 20',
		'cron.use_background_workers = ' . ($mode eq 'workers' ? 'on' : 'off'))
	  or plan skip_all => 'pg_cron is not packaged for this PostgreSQL';
	$node->sql('CREATE EXTENSION pg_cron; CREATE TABLE log OF hfile;' . $node->put_sql('taken', 1));

	$node->sql(join '', map { "SELECT cron.schedule('$_', '0 0 30 2 *', " . literal($jobs{$_}) . ');' } keys %jobs);
	my %runs = %{ run_cron_jobs($node, keys %jobs) };
	$node->poll_query_until('postgres',
		"SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type = 'pg_cron'") or die 'a worker hangs';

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
