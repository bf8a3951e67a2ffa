# Makes the tables that cases read.  A data set is a psql script and its variables, and gets a schema of its own.
package Bench::Data;

use strict;
use warnings;

use Digest::MD5;
use FindBin;

use Bench::Session;

my $warm_schema = '';

sub new
{
	my ($class, $schema, $script, %variables) = @_;
	return bless { schema => $schema, script => "$FindBin::Bin/$script", variables => \%variables }, $class;
}

sub schema { return $_[0]{schema} }

# Makes the tables, unless a kept cluster has them, and reads them into shared buffers.
sub prepare
{
	my ($self) = @_;
	my $schema = $self->{schema};

	return if $schema eq $warm_schema;
	my $session = Bench::Session->new($schema);
	$self->_generate($session);
	$session->run(
		"SELECT count(pg_prewarm(oid)) FROM pg_class WHERE relkind = 'r' AND relnamespace = '$schema'::regnamespace");
	$session->finish;
	$warm_schema = $schema;
	return;
}

# The table of finished data sets is unlogged like the data, so a crash empties both.
sub _generate
{
	my ($self, $session) = @_;
	my ($schema, $variables) = @$self{qw(schema variables)};

	open my $script, '<', $self->{script} or die "could not open $self->{script}: $!\n";
	my $digest = Digest::MD5->new->addfile($script)->hexdigest;
	$session->run('CREATE UNLOGGED TABLE IF NOT EXISTS public.data_sets (name text, digest text)');
	return if $session->run("SELECT 1 AS found FROM data_sets WHERE (name, digest) = ('$schema', '$digest')")->{found};

	print STDERR "Making the tables of $schema\n";
	$session->run("DELETE FROM data_sets WHERE name = '$schema'; DROP SCHEMA IF EXISTS $schema CASCADE;"
		  . "CREATE SCHEMA $schema");
	local $ENV{PGOPTIONS} = "-c search_path=$schema";
	system(qw(psql -X -q -v ON_ERROR_STOP=1 -f), $self->{script}, map { "--set=$_=$variables->{$_}" } keys %$variables)
	  == 0
	  or die "$self->{script} failed\n";
	$session->run("INSERT INTO data_sets VALUES ('$schema', '$digest'); CHECKPOINT");
	system 'sync';
	return;
}

1;
