# A PostgreSQL::Test::Cluster node that has the extension and an export directory.
#
#   my $node = HFileTest::Node->create('main');
#   my @files = $node->export('orders', 'SELECT id, total FROM orders', { family => 'd' });
package HFileTest::Node;

use strict;
use warnings FATAL => 'all';
use parent 'PostgreSQL::Test::Cluster';

use Carp;
use Exporter 'import';
use JSON::XS;
use PostgreSQL::Test::Utils ();
use Test::More ();

our @EXPORT_OK = qw(literal seed);

my $json = JSON::XS->new->latin1->canonical;

# PostgreSQL's modules send standard error to the log, where the reason for dying would hide.
$SIG{__DIE__} = sub { Test::More::diag("died: $_[0]") if defined $^S && !$^S };

# A string as an SQL literal; a reference is first turned into JSON.
sub literal
{
	my ($value) = @_;
	$value = $json->encode($value) if ref $value;
	return "'" . $value =~ s/'/''/gr . "'";
}

# Seeds rand() from $HFILE_SEED or by chance, and prints and returns the seed.
sub seed
{
	my $seed = $ENV{HFILE_SEED} // int rand 2**31;
	Test::More::diag("HFILE_SEED=$seed");
	srand $seed;
	return $seed;
}

# Returns a running node.  "conf" holds lines for postgresql.conf; other parameters go to init().
sub create
{
	my ($class, $name, %params) = @_;
	my $conf = delete $params{conf} // '';
	my $self = $class->new($name // 'main');

	$self->init(extra => [ '--encoding=UTF8', '--locale=C.UTF-8' ], %params);
	$self->make_directory;
	$self->append_conf('postgresql.conf', $conf);
	$self->start;
	$self->sql('CREATE EXTENSION hfile_export');
	return $self;
}

# Gives the node an export directory of its own; a standby needs this after init_from_backup().
sub make_directory
{
	my ($self) = @_;
	mkdir $self->directory or croak 'could not create ' . $self->directory . ": $!";
	$self->append_conf('postgresql.conf', 'hfile_export.directory = ' . literal($self->directory));
	return;
}

# The export directory, or a path under it.
sub directory
{
	my ($self, @path) = @_;
	return join '/', $self->basedir, 'exports', @path;
}

# Runs SQL that must succeed, and returns what "psql -At" prints.
sub sql
{
	my ($self, $sql) = @_;
	return $self->safe_psql('postgres', $sql);
}

# Runs SQL and returns its errors, warnings and notices, each with its SQLSTATE; '' if none.
sub messages
{
	my ($self, $sql) = @_;
	my (undef, undef, $stderr) = $self->psql('postgres', "\\set VERBOSITY verbose\n$sql");
	return $stderr;
}

# Returns a query's rows as hashes.
sub rows
{
	my ($self, $query) = @_;
	return map { $json->decode($_) } split /\n/, $self->sql("SELECT to_jsonb(q) FROM ($query) q");
}

# The query that calls hfile_export.
sub export_sql
{
	my ($self, $name, $query, $options) = @_;
	return sprintf 'SELECT * FROM hfile_export(%s, %s, %s)',
	  map { literal($_) } $name, $query, $options // {};
}

# The query that calls hfile_agg over a query of (key, family, qualifier, value).
sub aggregate_sql
{
	my ($self, $name, $query, $options) = @_;
	return sprintf 'SELECT * FROM unnest((SELECT hfile_agg(%s, %s) '
	  . 'WITHIN GROUP (ORDER BY k, f, q, v) FROM (%s) cells (k, f, q, v)))',
	  literal($name), literal($options // {}), $query;
}

# These run the two calls, and return a hash for each file.
sub export
{
	my ($self, @arguments) = @_;
	return $self->rows($self->export_sql(@arguments));
}

sub aggregate
{
	my ($self, @arguments) = @_;
	return $self->rows($self->aggregate_sql(@arguments));
}

1;
