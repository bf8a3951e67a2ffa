# Usage: report.pl [--chart SVG] [--page MARKDOWN] TSV...
#
# Prints the results in each file as Markdown tables, or puts them between the two "results" comments of a page.
# The chart shows the first file that compares us with the peers.
use strict;
use warnings;
use open qw(:std :encoding(UTF-8));

use FindBin;
use Getopt::Long qw(GetOptions);
use lib "$FindBin::Bin/lib";

use Bench::Chart;
use Bench::Results;
use Bench::Tables;

GetOptions('chart=s' => \my $chart, 'page=s' => \my $page) or exit 2;
my @runs = map { Bench::Results->load($_) } @ARGV or die "name at least one file of results\n";
my $tables = join "\n", map { Bench::Tables::markdown($_) } @runs;
my ($svg) = $chart ? map { Bench::Chart::svg($_) } @runs : ();

write_file($chart, $svg) if $svg;
if ($page)
{
	my $image = $svg ? '![Export times of hfile_export and its peers](' . $chart =~ s{.*/}{}r . ")\n\n" : '';
	open my $file, '<', $page or die "could not open $page: $!\n";
	my $text = join '', <$file>;

	$text =~ s{(<!-- results -->\n).*(<!-- end of results -->)}{$1$image$tables$2}s
	  or die "$page has no place marked for the results\n";
	write_file($page, $text);
}
else
{
	print $tables;
}

sub write_file
{
	my ($path, $text) = @_;

	open my $file, '>', $path or die "could not create $path: $!\n";
	print $file $text;
	close $file or die "could not write $path: $!\n";
	return;
}
