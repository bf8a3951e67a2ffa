# Helper threads change no byte, and neither they nor any phase of an export hold up a cancel.
use strict;
use warnings FATAL => 'all';

use Digest::MD5 qw(md5_hex);
use HFileTest::Node;
use IPC::Run ();
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = HFileTest::Node->create('main');

$node->sql(<<~'SQL');
	CREATE TABLE source AS
	SELECT md5(i::text) AS k, i AS "a:n", repeat(md5(i::text), i % 9) AS "a:t", i % 3 = 0 AS "b:flag"
	FROM generate_series(1, 30000) AS i;
	SQL

# What precedes a file's info block, which holds the time of writing: data, index and bloom blocks.
sub blocks_digest
{
	my $bytes = slurp_file($_[0]{path});
	return md5_hex(substr $bytes, 0, rindex $bytes, 'FILEINF2');
}

for my $compression (qw(gz zstd lz4 snappy none))
{
	my %options = (compression => $compression, timestamp => 5, blocksize => 4096, max_file_size => '300kB');
	my %digests;

	for my $threads (0, 1, 4)
	{
		local $ENV{PGOPTIONS} = "-c hfile_export.threads=$threads -c hfile_export.work_mem=1MB";
		$digests{$threads} = [ map { blocks_digest($_) } $node->export("$compression-$threads", 'TABLE source', \%options) ];
	}
	cmp_ok(scalar @{ $digests{0} }, '>', 3, "$compression: files roll");
	is_deeply($digests{$_}, $digests{0}, "$compression: $_ threads write the same blocks as none") for 1, 4;
}

# Each of these would run for far longer than the test waits.  The condition on
# pg_stat_progress_copy and pg_stat_activity tells that it has reached its phase.
my %slow = (compression => 'zstd', compression_level => 19, max_cell_size => '256MB');
my $text = q{(SELECT string_agg(hashint4(n % 99991 * n % 7919)::text, ' ') FROM generate_series(1, 20000) AS n)};
my %phases = (
	reading => [
		'tuples_processed > 100000',
		$node->export_sql('canceled', 'SELECT generate_series(1, 1e9::int), 1 AS "f:q"')
	],
	writing => [
		'bytes_processed > 0',
		$node->export_sql('canceled', qq{SELECT generate_series(1, 1000), $text AS "f:q"}, \%slow)
	],
	streaming => [
		'bytes_processed > 0',
		$node->export_sql('canceled', 'SELECT int4send(generate_series(1, 1e9::int)), 1 AS "f:q"', { presorted => 'true' })
	],
	'one huge block' => [
		'tuples_processed = 1',
		$node->export_sql('canceled', qq{SELECT 1, string_agg(hashint4(n)::text, '') AS "f:q" FROM generate_series(1, 3000000) AS n}, \%slow)
	],
);

for my $phase (sort keys %phases)
{
	my ($reached, $sql) = @{ $phases{$phase} };
	my $stderr = '';

	# The session goes on after the cancel, and reports how many threads it still has.
	my $script = "$sql;\nSELECT count(*) FROM pg_ls_dir('/proc/self/task');\n";
	my $psql = IPC::Run::start([ 'psql', '-XAtq', '-d', $node->connstr('postgres') ],
		'<', \$script, '>', \my $stdout, '2>', \$stderr);
	$psql->pump_nb while length $script;

	$node->poll_query_until('postgres', "SELECT count(*) = 1 FROM pg_stat_progress_copy WHERE $reached")
	  or die "$phase was never reached";
	$node->sql('SELECT pg_cancel_backend(pid) FROM pg_stat_progress_copy');
	$psql->finish;

	like($stderr, qr/canceling statement due to user request/, "a cancel ends $phase");
	is($stdout, "1\n", 'no thread is left') unless $ENV{TSAN_OPTIONS};
	is($node->sql('SELECT count(*) FROM pg_ls_tmpdir()'), 0, 'no temporary file is left');
	ok(!-e $node->directory('canceled'), 'nothing is published');
}

done_testing();
