# Runs "make installcheck" against a new server, and reports each file of sql/ as one check.
use strict;
use warnings FATAL => 'all';

use List::Util qw(uniq);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my @names = uniq sort '000_setup', split(' ', $ENV{HFILE_REGRESS}), 'zzz_cleanup';
my $folder = "$ENV{TESTDIR}/regress";
mkdir $folder or die "could not create $folder: $!";

my $node = PostgreSQL::Test::Cluster->new('main');
$node->init(extra => [ '--encoding=UTF8', '--locale=C.UTF-8' ]);
$node->append_conf('postgresql.conf', 'restart_after_crash = on');
$node->start;

local $ENV{PGPORT} = $node->port;
my $passed = run_log(
	[
		'make', '-s', '-C', $folder, '-f', "$ENV{HFILE_SOURCE}/Makefile",
		'installcheck', "REGRESS=@names"
	]);

foreach my $name (@names)
{
	my $result = "$folder/results/$name.out";
	my ($diff, $error) = run_command([ 'diff', '-u', "expected/$name.out", $result ]);
	ok("$diff$error" eq '', "sql/$name.sql") or diag("$diff$error\nThe output is in $result");
}
ok($passed, 'make installcheck succeeds');

done_testing();
