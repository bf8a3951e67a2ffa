# Draws the export times of every side, with default settings, as an SVG bar chart.
package Bench::Chart;

use strict;
use utf8;
use warnings;

use List::Util qw(max pairs);

use Bench::Tables;

my @SIDES = (export => 'hfile_export', copy => 'Sorted COPY, no HFile', tuned => 'Tuned Java', spark => 'Spark');
my %COLOR = (ours => '#1f6fb2', peer => '#aeb6bf', text => '#1f2328', faint => '#59636e');

# Pixels.
my ($WIDTH, $MARGIN, $HEADER, $ROW, $BAR, $GAP) = (760, 24, 72, 24, 16, 14);
my ($BAR_LEFT, $BAR_RIGHT) = (190, 570);

# Returns nothing if the run has no such figures.
sub svg
{
	my ($results) = @_;
	my @exports = $results->cases(qr{^peers/\w+/gz/export$}) or return;
	my $pixels_per_second = ($BAR_RIGHT - $BAR_LEFT) / max map { $_->{wall_s} } $results->cases(qr{^peers/\w+/gz/});
	my $title = 'From query to HFiles synced on disk';
	my $y = $HEADER;
	my @shapes = (
		_text($MARGIN, 34, $title, 'font-size="17" font-weight="600"'),
		_text($MARGIN, 54, 'Median seconds with gzip; shorter is better', qq{fill="$COLOR{faint}"}));

	for my $ours (@exports)
	{
		my $heading = sprintf '%s, %g million cells', (split m{/}, $ours->{name})[1], $ours->{units} / 1e6;

		push @shapes, _text($MARGIN, $y + $BAR, $heading, 'font-weight="600"');
		$y += $ROW + 2;
		for my $side (pairs @SIDES)
		{
			my $case = $results->sibling($ours, $side->[0]) or next;
			push @shapes, _bar($y, $side->[1], $case, $ours, $pixels_per_second);
			$y += $ROW;
		}
		$y += $GAP;
	}
	return join "\n",
	  qq{<svg xmlns="http://www.w3.org/2000/svg" width="$WIDTH" height="$y" viewBox="0 0 $WIDTH $y" role="img"},
	  qq{ font-family="Helvetica, Arial, sans-serif" font-size="13" fill="$COLOR{text}">},
	  "<title>$title</title>", qq{<rect width="$WIDTH" height="$y" fill="#ffffff"/>}, @shapes, "</svg>\n";
}

sub _bar
{
	my ($y, $label, $case, $ours, $pixels_per_second) = @_;
	my $length = max(1, int($case->{wall_s} * $pixels_per_second + 0.5));
	my $figure = Bench::Tables::number($case->{wall_s}) . ' s';
	my ($color, $weight) = $case == $ours ? ($COLOR{ours}, 600) : ($COLOR{peer}, 400);

	$figure .= ', ' . Bench::Tables::number($case->{wall_s} / $ours->{wall_s}) . '× as long' if $case != $ours;
	return (
		_text($BAR_LEFT - 10, $y + $BAR - 3, $label, qq{text-anchor="end" font-weight="$weight"}),
		qq{<rect x="$BAR_LEFT" y="$y" width="$length" height="$BAR" fill="$color"/>},
		_text($BAR_LEFT + $length + 8, $y + $BAR - 3, $figure, qq{font-weight="$weight"}));
}

sub _text
{
	my ($x, $y, $text, $attributes) = @_;
	return qq{<text x="$x" y="$y" $attributes>$text</text>};
}

1;
