# Runs hfile-load against the tests' HBase.  A result is a hash of status, out and err.
#
#   my $loader = HFileTest::Loader->new($hbase);
#   $loader->run_ok([ $node->directory('orders'), 'orders' ], qr/loaded the export/, 'it loads');
#
# run() and its two checks call the Java program inside the harness, which is quick.  start() runs
# the installed command in a process of its own, which takes seconds.
package HFileTest::Loader;

use strict;
use warnings FATAL => 'all';

use Carp;
use File::Basename qw(basename dirname);
use File::Temp ();
use IPC::Run ();
use Test::More ();

# Puts the hbase command on the PATH, and gives the test a staging folder of its own on HDFS.
sub new
{
	my ($class, $hbase) = @_;

	$ENV{PATH} = dirname($hbase->launcher) . ":$ENV{PATH}";
	delete @ENV{qw(HBASE_HOME HBASE_CONF_DIR XDG_CACHE_HOME)};
	return bless { hbase => $hbase, staging => '/staging-' . basename($0, '.pl') }, $class;
}

# The staging folder, and what lies in it, each entry as "MODE NAME".
sub staging { return $_[0]{staging}; }
sub staged { return @{ $_[0]{hbase}->call('hdfs', folder => $_[0]{staging}) }; }

sub run
{
	my ($self, @arguments) = @_;
	return $self->{hbase}->call(
		'hfile_load',
		sources => "$ENV{HFILE_SOURCE}/src/load",
		arguments => [ "-Dhbase.fs.tmp.dir=$self->{staging}", @arguments ]);
}

# One test each: it succeeds with matching output, or it fails with a matching error.
sub run_ok { return _result_ok($_[0]->run(@{ $_[1] }), 0, 'out', @_[ 2, 3 ]); }
sub fails_ok { return _result_ok($_[0]->run(@{ $_[1] }), 1, 'err', @_[ 2, 3 ]); }

# Starts the command and returns a process for finish() or kill().  Options:
#
#   command => PATH            another copy of hfile-load
#   pause_at => [ TEXT, N ]    return only once it is held at the Nth log message that starts so
#   until => PATTERN           return only once its output matches
sub start
{
	my ($self, $arguments, %options) = @_;
	my $process = { in => '', out => '', err => '' };
	my $until = $options{until};

	local $ENV{HBASE_OPTS} = '';
	if ($options{pause_at})
	{
		$process->{logging} = _pause_settings(@{ $options{pause_at} });
		$ENV{HBASE_OPTS} = "-Dlog4j.configuration=file:$process->{logging}";
		$until = qr/^paused$/m;
	}
	$process->{harness} = IPC::Run::start(
		[ $options{command} // 'hfile-load', "-Dhbase.fs.tmp.dir=$self->{staging}", @$arguments ],
		\$process->{in}, \$process->{out}, \$process->{err});
	while ($until && $process->{out} !~ $until)
	{
		$process->{harness}->pumpable or croak "hfile-load ended before $until: $process->{err}";
		$process->{harness}->pump;
	}
	return $process;
}

# Lets a process run to its end, and returns its result.
sub finish
{
	my ($self, $process) = @_;

	$process->{harness}->finish;
	my $status = $process->{harness}->full_result(0) || 0;
	return { %$process{qw(out err)}, status => $status & 127 ? -1 : $status >> 8 };
}

sub finish_ok { return _result_ok($_[0]->finish($_[1]), 0, 'out', @_[ 2, 3 ]); }

sub kill
{
	my ($self, $process) = @_;

	$process->{harness}->signal('KILL');
	$self->finish($process)->{status} == -1 or croak 'hfile-load outlived SIGKILL';
	return;
}

sub _pause_settings
{
	my ($message, $occurrence) = @_;
	my $file = File::Temp->new(SUFFIX => '.properties');

	print $file <<~"END";
		log4j.rootLogger=WARN,pause
		log4j.logger.hfileload=DEBUG
		log4j.logger.org.apache.hadoop.hbase.tool=DEBUG
		log4j.appender.pause=harness.PauseAppender
		log4j.appender.pause.message=$message
		log4j.appender.pause.occurrence=@{[ $occurrence // 1 ]}
		END
	close $file or croak "could not write $file: $!";
	return $file;
}

sub _result_ok
{
	my ($result, $status, $stream, $pattern, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 2;
	Test::More::ok($result->{status} == $status && $result->{$stream} =~ $pattern, $name)
	  or Test::More::diag("expected status $status and $pattern, but got status $result->{status}:\n"
		  . "$result->{out}$result->{err}");
	return $result;
}

1;
