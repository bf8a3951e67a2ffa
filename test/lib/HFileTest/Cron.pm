# pg_cron on a test node.
package HFileTest::Cron;

use strict;
use warnings FATAL => 'all';

use Carp;
use Exporter 'import';
use HFileTest::Node qw(literal);

our @EXPORT_OK = qw(preload_cron run_cron_jobs);

# Restarts the node ready for CREATE EXTENSION pg_cron; false if this PostgreSQL lacks it.
sub preload_cron
{
	my ($node, @settings) = @_;

	$node->sql("SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_cron'") or return 0;
	$node->append_conf('postgresql.conf',
		join "\n", "shared_preload_libraries = 'pg_cron'", 'cron.host = ' . literal($node->host), @settings);
	$node->restart;
	return 1;
}

# Runs these jobs now and no others, and returns a hash of each one's status and return_message.
sub run_cron_jobs
{
	my ($node, @jobs) = @_;
	my $names = join ', ', map { literal($_) } @jobs;

	# A job for "@reboot" runs as the server starts, where any other waits for a new minute.
	$node->sql("UPDATE cron.job SET schedule = '\@reboot', active = jobname IN ($names);"
		  . 'DELETE FROM cron.job_run_details');
	$node->restart;
	$node->poll_query_until('postgres',
		'SELECT count(end_time) = ' . @jobs . ' FROM cron.job_run_details')
	  or croak 'the jobs did not finish';
	return { map { $_->{jobname} => $_ }
		  $node->rows('SELECT jobname, status, return_message FROM cron.job_run_details JOIN cron.job USING (jobid)') };
}

1;
