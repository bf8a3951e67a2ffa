# One PostgreSQL backend, driven through psql, whose statements can be timed and whose memory can be watched.
package Bench::Session;

use strict;
use warnings;

use IO::Select;
use IPC::Open2 qw(open2);
use List::Util qw(max);
use Time::HiRes qw(clock_gettime sleep CLOCK_MONOTONIC);

my $END_MARK = "-- end\n";
my $SAMPLE_SECONDS = 0.005;

sub now { return clock_gettime(CLOCK_MONOTONIC) }

# Connects as the PG* variables say.  Unqualified names are looked up in the schema, and then in public.
sub new
{
	my ($class, $schema) = @_;
	my $self = bless {}, $class;

	$self->{psql} = open2($self->{out}, $self->{in}, qw(psql -X -q -A -t -x -F = -v ON_ERROR_STOP=1));
	$self->run("SET search_path = $schema, public") if $schema;
	$self->{backend} = $self->run('SELECT pg_backend_pid() AS pid')->{pid};
	$self->{idle_kb} = $self->_memory->{RssAnon};
	return $self;
}

# Runs SQL and returns the columns of its one-row results by name.  Dies if it fails.
# While it waits, it calls $on_tick every few milliseconds.
sub run
{
	my ($self, $sql, $on_tick) = @_;
	my $ready = IO::Select->new($self->{out});
	my $output = '';

	print { $self->{in} } "$sql\n;\n\\echo $END_MARK";
	until ($output =~ /\Q$END_MARK\E\z/)
	{
		if ($on_tick) { $on_tick->() until $ready->can_read($SAMPLE_SECONDS) }
		sysread($self->{out}, $output, 65536, length $output) or die "this statement failed: $sql\n";
	}
	return { $output =~ /^(\w+)=(.+)$/mg };
}

# Like run, and adds wall_s, and peak_kb: the most private memory that the backend held beyond its idle size.
sub measure
{
	my ($self, $sql) = @_;
	my $peak_kb = $self->{idle_kb};
	my $start = now();
	my $figures = $self->run($sql, sub { $peak_kb = max($peak_kb, $self->_memory->{RssAnon} // 0) });
	$figures->{wall_s} = now() - $start;

	# A short peak can fall between two samples.  The kernel's own mark has it, but counts shared pages too.
	my $end = $self->_memory;
	$peak_kb = max($peak_kb, $end->{VmHWM} - $end->{RssShmem} - $end->{RssFile});
	$figures->{peak_kb} = $peak_kb - $self->{idle_kb};
	return $figures;
}

# Returns once the backend is gone, so that its exit does not run into the next measurement.
sub finish
{
	my ($self) = @_;

	close $self->{in};
	waitpid $self->{psql}, 0;
	sleep 0.001 while -e "/proc/$self->{backend}";
	return;
}

# Runs SQL in a session of its own.
sub once
{
	my ($class, $schema, $sql) = @_;
	my $session = $class->new($schema);
	my $figures = $session->run($sql);

	$session->finish;
	return $figures;
}

sub _memory
{
	my ($self) = @_;

	open my $status, '<', "/proc/$self->{backend}/status" or return {};
	return { map { /^(\w+):\s+(\d+) kB/ } <$status> };
}

1;
