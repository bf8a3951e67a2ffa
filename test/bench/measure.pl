# Runs suites of the benchmark against the server that the PG* variables name, and writes a TSV file.
# scripts/bench starts that server and explains the options.
use strict;
use warnings;

use FindBin;
use Getopt::Long qw(GetOptions);
use lib "$FindBin::Bin/lib";

use Bench::Results;
use Bench::Runner;
use Bench::Session;
use Bench::Suites;

my %option = (scale => 1, rounds => 3);
GetOptions(\%option, qw(directory=s results=s command=s scale=f rounds=i only=s@ list)) or exit 2;

my @groups = grep { @{ $_->{cases} } } map { selected($_) }
  map { Bench::Suites::groups($_, $option{scale}, $option{directory}) } @ARGV;
die "no case matches\n" unless @groups;

if ($option{list})
{
	print "$_->{name}\t", ($_->{sql} // "peers/run @{ $_->{peer} }") =~ s/\n.*//sr, "\n" for map { @{ $_->{cases} } } @groups;
	exit;
}

my $server = Bench::Session->once(undef, <<'SQL');
DROP EXTENSION IF EXISTS hfile_export CASCADE;
CREATE EXTENSION hfile_export;
CREATE EXTENSION IF NOT EXISTS pg_prewarm;
LOAD 'hfile_export';
SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
       pg_size_bytes(current_setting('hfile_export.work_mem')) >> 20 AS work_mem_mb
SQL
my $results = Bench::Results->create(
	$option{results},
	command => $option{command},
	machine => hardware() . ", PostgreSQL $server->{version}",
	scale => $option{scale},
	rounds => $option{rounds},
	work_mem_mb => $server->{work_mem_mb});
my $runner = Bench::Runner->new($option{directory}, $results);

$runner->run_group($_, $option{rounds}) for @groups;

# The group with only the cases that match every pattern.
sub selected
{
	my ($group) = @_;
	my @cases = @{ $group->{cases} };

	for my $pattern (@{ $option{only} })
	{
		@cases = grep { $_->{name} =~ $pattern } @cases;
	}
	return { %$group, cases => \@cases };
}

sub hardware
{
	my %facts = map { /^(.+?):\s*(.*)/ } `LC_ALL=C lscpu; cat /proc/meminfo`;
	my ($memory_kb) = $facts{MemTotal} =~ /(\d+)/;

	return sprintf '%d cores of %s, %.0f GB', `nproc`, $facts{'Model name'}, $memory_kb / 2**20;
}
