# A node whose export directory a test can inspect, and whose backends it can make fail.
#
#   my $node = HFileTest::Store->create_with_faults('main');
#   $node->crash("SELECT fault_arm('k', 7); SELECT hfile_remove('x')") or die;
#   is($node->staging, '');
package HFileTest::Store;

use strict;
use warnings FATAL => 'all';
use parent 'HFileTest::Node';

use Carp;
use Fcntl qw(F_RDLCK F_SETLK);
use File::Find;
use HFileTest::Node qw(literal);
use JSON::XS;
use PostgreSQL::Test::Utils qw(slurp_file);
use Time::HiRes qw(sleep time);

my $timeout = $PostgreSQL::Test::Utils::timeout_default;
my $faults;

sub build_faults
{
	my $library = PostgreSQL::Test::Utils::tempdir() . '/faults.so';
	my @headers = map { '-I' . (PostgreSQL::Test::Utils::run_command([ $ENV{PG_CONFIG}, $_ ]))[0] }
	  qw(--includedir-server --includedir);
	PostgreSQL::Test::Utils::system_or_bail(
		qw(gcc -shared -fPIC -D_GNU_SOURCE), @headers,
		'-o', $library, "$ENV{HFILE_SOURCE}/test/lib/faults.c", qw(-ldl -lrt));
	return $library;
}

# Like create(), with the SQL functions of test/lib/faults.c.
sub create_with_faults
{
	my ($class, $name, %params) = @_;
	$faults //= build_faults();
	my $self = $class->create($name, %params,
		conf => "restart_after_crash = on\nautovacuum = off\nlog_statement = none\n"
		  . ($params{conf} // ''));
	$self->sql("CREATE FUNCTION $_ LANGUAGE c AS " . literal($faults))
	  for 'fault_arm("char", integer) RETURNS boolean', 'heap_in_use() RETURNS integer';
	return $self;
}

sub start
{
	my ($self, @arguments) = @_;
	local %ENV = (%ENV, $faults ? (LD_PRELOAD => $faults) : ());
	return $self->SUPER::start(@arguments);
}

# Calls a function until it returns true.
sub wait_until
{
	my ($self, $what, $done) = @_;
	my $deadline = time + $timeout;
	until ($done->())
	{
		croak "timed out waiting for $what" if time > $deadline;
		sleep 0.01;
	}
	return;
}

# Runs SQL that arms a kill.  Returns whether that struck, once the server is back.
sub crash
{
	my ($self, $sql) = @_;
	my $offset = -s $self->logfile;
	my ($status, undef, $stderr) = $self->psql('postgres', $sql);
	return 0 if $status == 0;
	croak "the SQL failed without a crash: $stderr" if $status != 2;
	$self->wait_until('a restart',
		sub { slurp_file($self->logfile, $offset) =~ /by signal 9.*ready to accept/s });
	return 1;
}

# A psql that stays connected, and goes on after an error.
sub session
{
	my ($self) = @_;
	return $self->background_psql('postgres', on_error_stop => 0);
}

# Runs SQL in such a session, and returns its messages.
sub session_messages
{
	my ($self, $session, $sql) = @_;
	$session->query($sql);
	my $messages = $session->{stderr};
	$session->{stderr} = '';
	return $messages;
}

# Every path under a folder, relative to it and sorted.
sub tree
{
	my ($self, $folder) = @_;
	my @paths;
	find({ no_chdir => 1, wanted => sub { push @paths, $1 if m{^\Q$folder\E/(.+)} } }, $folder)
	  if -d $folder;
	@paths = sort @paths;
	return @paths;
}

# What transactions have left under .staging, as one string; '' if it is clean.
sub staging
{
	my ($self) = @_;
	return join ' ', grep { m{/} } $self->tree($self->directory('.staging'));
}

# The names at the top of the directory, or in a folder of it, as one string.
sub names
{
	my ($self, @path) = @_;
	return join ' ', grep { !m{^\.|/} } $self->tree($self->directory(@path));
}

sub manifest
{
	my ($self, $name) = @_;
	return decode_json(slurp_file($self->directory($name, '_manifest.json')));
}

sub write_file
{
	my ($self, $path, $contents) = @_;
	open my $file, '>:raw', $self->directory($path) or croak "could not write $path: $!";
	print $file ref $contents ? encode_json($contents) : $contents;
	close $file or croak "could not write $path: $!";
	return;
}

# Writes the ledger of a series as hfile-load would, with one table for each run number given.
sub write_ledger
{
	my ($self, $series, @runs) = @_;
	my @tables;
	foreach my $run (@runs)
	{
		my $name = sprintf '%s/%06d', $series, $run;
		my $id = -d $self->directory($name) ? $self->manifest($name)->{id} : '0' x 32;
		push @tables,
		  { cluster => 'c', table => 't' . @tables, loaded_run => 0 + $run, loaded_id => $run ? $id : undef };
	}
	return $self->write_file("$series/_loaded", { format_version => 1, tables => \@tables });
}

# Takes hfile-load's lock on a file, for as long as the result is kept.
sub lock_as_loader
{
	my ($self, $path) = @_;
	open my $file, '<', $self->directory($path) or croak "could not open $path: $!";
	my $whole_file = pack 's x62', F_RDLCK;
	fcntl $file, F_SETLK, $whole_file or croak "could not lock $path: $!";
	return $file;
}

my @crc_table = map {
	my $crc = $_;
	$crc = $crc >> 1 ^ ($crc & 1 ? 0x82F63B78 : 0) for 1 .. 8;
	$crc;
} 0 .. 255;

sub crc32c
{
	my $crc = 0xFFFFFFFF;
	$crc = $crc >> 8 ^ $crc_table[ ($crc ^ $_) & 255 ] for unpack 'C*', $_[0];
	return sprintf '%08x', $crc ^ 0xFFFFFFFF;
}

# 'absent'; 'broken' unless the files are exactly the manifest's; or else the export's timestamp,
# which tests use to tell one version of it from another.
sub version
{
	my ($self, $name) = @_;
	return 'absent' if !-e $self->directory($name);
	return 'broken' if !-e $self->directory($name, '_manifest.json');

	my $manifest = $self->manifest($name);
	my @listed = sort map { "$_->{path} $_->{bytes} $_->{crc32c}" } @{ $manifest->{files} },
	  $manifest->{run}{state} // ();
	my @found = map {
		my $bytes = slurp_file($self->directory($name, $_));
		join ' ', $_, length $bytes, crc32c($bytes);
	} grep { m{/} } $self->tree($self->directory($name));
	return "@listed" eq "@found" ? $manifest->{timestamp} : 'broken';
}

# A statement that exports one row, with the given timestamp.
sub put_sql
{
	my ($self, $name, $version, %options) = @_;
	return $self->export_sql($name, q{SELECT 'k', 'v' AS "f:q"}, { timestamp => $version, %options })
	  . ";\n";
}

# A statement that syncs one row, with the given value.
sub sync_sql
{
	my ($self, $series, $value) = @_;
	return sprintf "SELECT run FROM hfile_sync(%s, %s);\n", literal($series),
	  literal(qq{SELECT 'k', $value AS "f:q"});
}

1;
