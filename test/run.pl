# Runs the given tests for scripts/test, two at a time, and prints the totals.
use strict;
use warnings FATAL => 'all';

use File::Basename qw(basename);
use Getopt::Long;
use List::Util qw(uniq);
use TAP::Harness;

GetOptions('verbose' => \my $verbose) or die "bad option\n";
chdir $ENV{HFILE_SOURCE} or die "could not enter $ENV{HFILE_SOURCE}: $!";
STDOUT->autoflush(1);

# The regression tests share a database, so together they are one job.
my @regress = map { basename($_, '.sql') } grep { /\.sql$/ } @ARGV;
my @jobs = (@regress ? 'test/regress.pl' : (), uniq grep { /\.pl$/ } @ARGV);
$ENV{HFILE_REGRESS} = "@regress";

# PostgreSQL's modules bail out when a server does not start, but the other tests can go on.
my $run_one = q{timeout --foreground 1800 perl "$0" | sed -u 's/^Bail out!/not ok -/'};

my $results = TAP::Harness->new(
	{
		jobs => $verbose ? 1 : 2,
		verbosity => $verbose ? 1 : 0,
		timer => 1,
		exec => [ qw(bash -o pipefail -c), $run_one ],
	})->runtests(@jobs);

# A test that died, or broke its plan, has failed even if none of its checks did.
my $broken = grep { $_->has_problems && !$_->failed } $results->parsers;
my $failed = $results->failed + $broken;

# A sanitizer's report is a failure even if the test did not notice.
foreach my $report (glob "$ENV{TESTDIR}/sanitizer.*")
{
	system 'cat', $report;
	$failed++;
}

print "Logs are in $ENV{TESTLOGDIR}\n" if $failed;
printf "%d passed, %d failed\n", $results->passed - $results->skipped, $failed;
exit($failed ? 1 : 0);
