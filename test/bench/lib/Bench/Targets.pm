# What the project promises, and whether a run kept each promise.
package Bench::Targets;

use strict;
use warnings;

use List::Util qw(reduce uniq);

my $MEMORY_ALLOWANCE_MB = 32;

sub _speedup { return $_[1]{wall_s} / $_[0]{wall_s} }

sub _ratio
{
	my ($figure) = @_;
	return sub { $_[0]{$figure} / ($_[1]{$figure} || 1) };
}

# The cases, the sibling that each is held against, what is measured and how, and the bound.
my @TARGETS = (
	[ qr{^peers/.*/gz/export$}, 'tuned', 'times as fast as tuned Java', \&_speedup, 'at least', 3 ],
	[ qr{^peers/.*/gz/export$}, 'tuned', "file size over tuned Java's", _ratio('bytes'), 'at most', 1 ],
	[ qr{^peers/.*/gz/export$}, 'spark', 'times as fast as Spark', \&_speedup, 'at least', 10 ],
	[ qr{^peers/.*/gz/export$}, 'copy', 'times as fast as sorted COPY', \&_speedup, 'at least', 1 ],
	[ qr{^peers/.*/(?!gz)\w+/export$}, 'tuned', 'times as fast as tuned Java', \&_speedup, 'at least', 2 ],
	[ qr{^peers/.*/agg$}, 'export', "time over hfile_export's", _ratio('wall_s'), 'at most', 1.5 ],
	[ qr{^reading/.*/verify$}, 'hbase-scan', "times as fast as HBase's scan", \&_speedup, 'at least', 2 ],
	[ qr{^reading/.*/scan$}, 'hbase-scan', "times as fast as HBase's scan", \&_speedup, 'at least', 1 ],
	[ qr{^reading/.*/get$}, 'hbase-get', "times as fast as HBase's gets", \&_speedup, 'at least', 2 ],
	[ qr{^sync/.*/changed$}, 'export', "time over a full export's", _ratio('wall_s'), 'at most', 1 ],
	[ qr{^sync/.*/changed$}, 'export', "file size over a full export's", _ratio('bytes'), 'at most', 0.02 ],
	[ qr{^sync/.*/changed$}, 'changed', 'bytes of state a row', sub { $_[0]{state_bytes} / $_[0]{rows} }, 'at most', 40 ],
	[ qr{^scaling/.*/10x$}, '1x', 'time over that of a tenth of the rows', _ratio('wall_s'), 'at most', 12 ],

	# Memory must not grow; the 5% is for the noise in sampling it.
	[ qr{^scaling/.*/10x$}, '1x', 'memory over that of a tenth of the rows', _ratio('peak_kb'), 'at most', 1.05 ]);

# Returns { case, measure, value, relation, bound, met } for each target whose cases ran.
sub judge
{
	my ($results) = @_;
	my @verdicts;

	for my $target (@TARGETS)
	{
		my ($pattern, $sibling, $measure, $value, @bound) = @$target;
		for my $case ($results->cases($pattern))
		{
			my $other = $results->sibling($case, $sibling) or next;
			push @verdicts, _verdict($case, $measure, $value->($case, $other), @bound);
		}
	}
	return (@verdicts, _judge_memory($results));
}

# Every one of our cases has this target, so only the largest and those that miss it are listed.
sub _judge_memory
{
	my ($results) = @_;
	my $limit = $results->fact('work_mem_mb') + $MEMORY_ALLOWANCE_MB;
	my @ours = grep { $_->{side} eq 'hfile_export' } $results->cases(qr/./) or return;
	my $largest = reduce { $b->{peak_kb} > $a->{peak_kb} ? $b : $a } @ours;

	return map { _verdict($_, 'peak memory in MB' . ($_ == $largest ? ', the most of any case' : ''),
			$_->{peak_kb} / 1024, 'at most', $limit) } uniq $largest, grep { $_->{peak_kb} / 1024 > $limit } @ours;
}

sub _verdict
{
	my ($case, $measure, $value, $relation, $bound) = @_;

	return { case => $case->{name}, measure => $measure, value => $value, relation => $relation, bound => $bound,
		met => $relation eq 'at least' ? $value >= $bound : $value <= $bound };
}

1;
