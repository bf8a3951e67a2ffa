# Measures groups of cases, and stops at the first whose output is wrong.
#
# A group is { cases => [...], setup => SQL }.  Its cases take turns, round after round.  A case has:
#   name     a path, whose parent holds the cases that it is compared with
#   side     hfile_export, copy, tuned, spark or hbase
#   data     the Bench::Data that it reads
#   sql      the statement to time, whose result columns become figures; or else
#   peer     the arguments of peers/run
#   before   SQL to run first, untimed, in another session
#   setup    true if it needs its group's setup, which runs once
#   output   the folder whose files are sized, if it writes any
#   units    what to divide its time by, if not its cells
#   expect   figures that must come out exactly so
# Cases write under "out" in the export directory, which is removed after each measurement.  A setup writes "source".
package Bench::Runner;

use strict;
use warnings;

use File::Find qw(find);
use File::Path qw(remove_tree);
use FindBin;
use IO::Handle;
use List::Util qw(any first sum0);
use POSIX qw(sysconf _SC_CLK_TCK);

use Bench::Session;

sub new
{
	my ($class, $directory, $results) = @_;
	my $postmaster =
	  Bench::Session->once(undef, q{SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1) AS pid})->{pid};

	return bless { directory => $directory, results => $results, postmaster => $postmaster }, $class;
}

sub run_group
{
	my ($self, $group, $rounds) = @_;
	my @cases = @{ $group->{cases} };
	my $compare = @cases > 1 && any { $_->{peer} && $_->{output} } @cases;
	my %hashes;

	if (my $case = first { $_->{setup} } @cases)
	{
		$case->{data}->prepare;
		Bench::Session->once($case->{data}->schema, $group->{setup});
	}
	for my $round (1 .. $rounds)
	{
		for my $case (@cases)
		{
			my $figures = $self->_measure($case);

			# HBase's reader tells what each side really wrote.  Once is enough.
			if ($compare && $round == 1 && $case->{expect}{cells})
			{
				my $read = _peer('read', "$self->{directory}/$case->{output}");
				@$figures{qw(cells hash)} = @$read{qw(cells hash)};
				$hashes{ $read->{hash} } = $case->{name};
				die join(' and ', sort values %hashes) . " wrote different cells\n" if keys %hashes > 1;
			}
			_check($case, $figures);
			$self->{results}->add({ units => $case->{units} // $case->{expect}{cells},
					%$figures, case => $case->{name}, side => $case->{side}, round => $round });
			printf STDERR "%-52s %9.3f s\n", $case->{name}, $figures->{wall_s};
			remove_tree("$self->{directory}/out");
		}
	}
	remove_tree("$self->{directory}/source");
	return;
}

sub _check
{
	my ($case, $figures) = @_;

	for my $name (sort keys %{ $case->{expect} })
	{
		# A writing peer does not count its cells; they are known in the round that reads them back.
		next if $case->{peer} && $case->{output} && !defined $figures->{$name};
		my ($got, $wanted) = ($figures->{$name} // 'none', $case->{expect}{$name});
		die "$case->{name} gave $got $name where $wanted were expected\n" if $got ne $wanted;
	}
	return;
}

sub _measure
{
	my ($self, $case) = @_;

	$case->{data}->prepare;
	Bench::Session->once($case->{data}->schema, $case->{before}) if $case->{before};
	my $figures = $case->{peer} ? $self->_measure_peer($case) : $self->_measure_sql($case);
	if ($case->{output})
	{
		@$figures{qw(bytes state_bytes)} = _sizes("$self->{directory}/$case->{output}");
		die "$case->{name} wrote no file\n" unless $figures->{bytes};
	}
	return $figures;
}

sub _measure_sql
{
	my ($self, $case) = @_;
	my $session = Bench::Session->new($case->{data}->schema);

	$session->run("LOAD 'hfile_export'") if $case->{side} eq 'hfile_export';
	my $cpu = $self->_server_cpu;
	my $figures = $session->measure($case->{sql});
	$figures->{cpu_s} = $figures->{server_cpu_s} = $self->_server_cpu - $cpu;

	# COPY is the one side that leaves syncing to its caller.
	if ($case->{side} eq 'copy')
	{
		my $start = Bench::Session::now();
		open my $file, '<', "$self->{directory}/$case->{output}" or die "could not open COPY's file: $!\n";
		$file->sync or die "could not sync COPY's file: $!\n";
		$figures->{wall_s} += Bench::Session::now() - $start;
	}
	$session->finish;
	return $figures;
}

sub _measure_peer
{
	my ($self, $case) = @_;
	local $ENV{PGOPTIONS} = '-c search_path=' . $case->{data}->schema;
	local $ENV{THREADS} = $case->{side} eq 'hbase' ? 1 : $ENV{THREADS} // 2;
	my $cpu = $self->_server_cpu;
	my $figures = _peer(@{ $case->{peer} });

	# A region server is already running, so the reader is timed without its JVM's start.
	return { wall_s => $figures->{inner_s}, cells => $figures->{cells} } if $case->{side} eq 'hbase';

	$figures->{server_cpu_s} = $self->_server_cpu - $cpu;
	$figures->{cpu_s} += $figures->{server_cpu_s};
	return $figures;
}

sub _peer
{
	my @arguments = @_;

	open my $peer, '-|', "$FindBin::Bin/peers/run", @arguments or die "could not start a peer: $!\n";
	my %figures = map { /(\w+)=(\S+)/g } <$peer>;
	close $peer or die "this peer failed: @arguments\n";
	return \%figures;
}

# The bytes in data files, and the bytes in dot-folders, where hfile_sync keeps its state.
sub _sizes
{
	my ($top) = @_;
	my ($data, $state) = (0, 0);
	my $add = sub {
		return if !-f || m{/_[^/]*$};
		(substr($_, length $top) =~ m{/\.} ? $state : $data) += -s _;
	};

	find({ wanted => $add, no_chdir => 1 }, $top);
	return ($data, $state);
}

# The CPU seconds of all the server's processes and threads so far, including those that have ended.
sub _server_cpu
{
	my ($self) = @_;
	my $postmaster = $self->{postmaster};
	my ($ended, $running);

	# A process that ends while we add them up moves from one sum to the other.
	do
	{
		$ended = _process($postmaster)->{children_ticks};
		$running = sum0 map { $_->{ticks} } grep { $_->{parent} == $postmaster }
		  map { _process(m{(\d+)}) } glob '/proc/[0-9]*';
	} until $ended == _process($postmaster)->{children_ticks};
	return ($ended + $running) / sysconf(_SC_CLK_TCK);
}

sub _process
{
	my ($pid) = @_;

	open my $stat, '<', "/proc/$pid/stat" or return;
	my (undef, $parent, @rest) = split ' ', (<$stat> // return) =~ s/.*\) //r;
	return { parent => $parent, ticks => $rest[9] + $rest[10], children_ticks => $rest[11] + $rest[12] };
}

1;
