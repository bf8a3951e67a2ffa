# Lets one test run through both hfile_export and hfile_agg.
#
#   foreach my $call (HFileTest::Call->both($node))
#   {
#       my $export = $call->prepare('tags', rows => $query_of_rows, cells => $query_of_cells);
#       my @files = $export->run(compression => 'lz4');
#       $export->serves_ok($hbase, ['f']);
#   }
package HFileTest::Call;

use strict;
use warnings FATAL => 'all';

sub both
{
	my ($class, $node) = @_;
	return map { bless { node => $node, name => $_ }, $class } qw(export aggregate);
}

# Describes an export.  "rows" is the query for hfile_export and "cells" the same data for hfile_agg;
# HBase must then hold "expected", which defaults to "cells".
sub prepare
{
	my ($self, $name, %queries) = @_;
	return bless { %$self, expected => $queries{cells}, %queries, label => $name }, ref $self;
}

# The name of the export, and of its table in HBase.
sub name { return "$_[0]{label}_$_[0]{name}"; }
sub folder { return $_[0]{node}->directory($_[0]->name); }

sub sql
{
	my ($self, %options) = @_;
	return $self->{name} eq 'export'
	  ? $self->{node}->export_sql($self->name, $self->{rows}, \%options)
	  : $self->{node}->aggregate_sql($self->name, $self->{cells}, \%options);
}

# These export with the given options, and return the files or the messages.
sub run
{
	my ($self, %options) = @_;
	return $self->{node}->rows($self->sql(%options));
}

sub messages
{
	my ($self, %options) = @_;
	return $self->{node}->messages($self->sql(%options));
}

# Creates the table with the arguments of create_table, loads it, and returns its name.
sub load
{
	my ($self, $hbase, @table) = @_;
	$hbase->create_table($self->name, @table);
	$hbase->load($self->name, $self->folder);
	return $self->name;
}

sub check_ok
{
	my ($self, $hbase, %options) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return $hbase->check_ok($self->name, $self->{node}, $self->{expected}, %options);
}

sub serves_ok
{
	my ($self, $hbase, @table) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$self->load($hbase, @table);
	return $self->check_ok($hbase);
}

1;
