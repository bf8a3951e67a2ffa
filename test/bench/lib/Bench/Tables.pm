# Prints a run's results as Markdown.
package Bench::Tables;

use strict;
use utf8;
use warnings;

use List::Util qw(any first max pairs uniq);

use Bench::Targets;

my $MB = 1024 * 1024;

my @SECTIONS = (
	peers => 'Writing, beside the peers',
	reading => "Reading, beside HBase's reader",
	sync => 'Sync with 1% of the rows changed',
	scaling => 'Ten times the rows',
	rekey => 'Re-keying');
my @SWEEP_CALLS = qw(export agg sync resync scan verify get);

# The case of ours that each peer's time is divided by.
my %OURS = ('hbase-scan' => 'scan', 'hbase-get' => 'get', map { $_ => 'export' } qw(tuned spark copy));

# Each column's heading and its value for a case.  A table leaves out the columns that it has no value for.
my @COLUMNS = (
	'Wall s' => sub { $_[0]{wall_s} },
	'Best s' => sub { $_[0]{best_s} },
	'Over ours' => \&_over_ours,
	'After start-up s' => sub { $_[0]{inner_s} },
	'CPU s, all' => sub { $_[0]{cpu_s} },
	'CPU s, server' => sub { $_[0]{server_cpu_s} },
	'Peak MB' => sub { $_[0]{peak_kb} && $_[0]{peak_kb} / 1024 },
	'Files MB' => sub { $_[0]{bytes} && $_[0]{bytes} / $MB },
	'State MB' => sub { $_[0]{state_bytes} ? $_[0]{state_bytes} / $MB : undef },
	'ns a cell' => sub { _is_get($_[0]) ? undef : _unit_time($_[0]) },
	'µs a get' => sub { _is_get($_[0]) ? _unit_time($_[0]) : undef });

sub markdown
{
	my ($results) = @_;
	my @verdicts = Bench::Targets::judge($results);
	my $description = sprintf "`%s` on %s. Scale %s, median of %s.\n",
	  map { $results->fact($_) } qw(command machine scale rounds);

	return join "\n", $description, (map { _section($results, @$_) } pairs @SECTIONS),
	  (map { _sweep($results, $_) } qw(small large)), @verdicts ? _targets(@verdicts) : ();
}

# Three significant digits, or a whole number.
sub number
{
	my ($value) = @_;

	return '' unless defined $value;
	return sprintf('%.0f', $value) =~ s/\B(?=(\d{3})+$)/,/gr if $value >= 99.95 || $value == 0;
	return sprintf '%#.3g', $value;
}

sub _is_get { return $_[0]{name} =~ /get$/ }

sub _unit_time
{
	my ($case) = @_;
	return $case->{wall_s} / $case->{units} * (_is_get($case) ? 1e6 : 1e9);
}

sub _over_ours
{
	my ($case, $results) = @_;
	my $name = $OURS{ $case->{name} =~ s{.*/}{}r };
	my $ours = $name && $results->sibling($case, $name);

	return $ours && $case->{wall_s} / $ours->{wall_s};
}

sub _section
{
	my ($results, $suite, $title) = @_;
	my @cases = $results->cases(qr{^$suite/}) or return;
	my @rows = ([ 'Case' ], map { [ $_->{name} =~ s{^$suite/}{}r ] } @cases);

	for my $column (pairs @COLUMNS)
	{
		my @cells = map { number($column->[1]->($_, $results)) } @cases;
		next unless any { length } @cells;
		push @{ $rows[$_] }, ($column->[0], @cells)[$_] for 0 .. $#rows;
	}
	return _table($title, 1, @rows);
}

# A row for each feature and a column for each call, so that a slow path stands out from its neighbours.
sub _sweep
{
	my ($results, $size) = @_;
	my @cases = $results->cases(qr{^sweep/$size/}) or return;
	my @rows = [ 'Feature', 'Cells', @SWEEP_CALLS, 'Peak MB' ];

	for my $feature (uniq map { (split m{/}, $_->{name})[2] } @cases)
	{
		my @calls = $results->cases(qr{^sweep/$size/$feature/});
		my $counted = first { !_is_get($_) } @calls;
		my @times = map { $_ && _unit_time($_) } map { $results->sibling($calls[0], $_) } @SWEEP_CALLS;

		push @rows, [ $feature, $counted ? number($counted->{units}) =~ s/\..*//r : '',
			map { number($_) } @times, max(map { $_->{peak_kb} } @calls) / 1024 ];
	}
	return _table("Every feature, $size input: ns a cell, or µs a get", 1, @rows);
}

sub _targets
{
	my @rows = map {
		[ $_->{case}, $_->{measure}, "$_->{relation} $_->{bound}", number($_->{value}), $_->{met} ? 'met' : '**missed**' ]
	} @_;
	return _table('Targets', 3, [qw(Case Measure Target Result Verdict)], @rows);
}

# The first $text_columns are aligned left and the rest right, also in the source, which is read in a terminal.
sub _table
{
	my ($title, $text_columns, $heading, @rows) = @_;
	my @widths = map { my $i = $_; max(3, map { length $_->[$i] } $heading, @rows) } 0 .. $#$heading;
	my $format = join('', map { $_ < $text_columns ? "| %-$widths[$_]s " : "| %$widths[$_]s " } 0 .. $#widths) . "|\n";
	my @rule = map { '-' x ($widths[$_] - 1) . ($_ < $text_columns ? '-' : ':') } 0 .. $#widths;

	return join '', "### $title\n\n", map { sprintf $format, @$_ } $heading, \@rule, @rows;
}

1;
