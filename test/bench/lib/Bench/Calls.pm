# Spells each call of the extension as part of a case; Bench::Runner describes the fields.
#
# An argument named $options is a SQL expression that gives jsonb.
package Bench::Calls;

use strict;
use warnings;

use Exporter qw(import);

our @EXPORT_OK = qw(literal export_sql sync_sql export_call agg_call sync_call scan_call verify_call get_call);

sub literal { return q{'} . $_[0] =~ s/'/''/gr . q{'} }

sub _arguments
{
	my ($name, $query, $options) = @_;
	return join ', ', literal($name), literal($query), qq{'{"family": "d"}'::jsonb || } . ($options // q{'{}'});
}

sub export_sql { return 'SELECT sum(cells) AS cells FROM hfile_export(' . _arguments(@_) . ')' }

sub sync_sql { return 'SELECT * FROM hfile_sync(' . _arguments('out', @_) . ')' }

sub export_call
{
	my ($cells, $query, $options) = @_;
	return (side => 'hfile_export', sql => export_sql('out', $query, $options), output => 'out',
		expect => { cells => $cells });
}

# $tuples is "key, family, qualifier, value FROM table".  With $group_by, each group writes an export of its own.
sub agg_call
{
	my ($cells, $tuples, $options, $group_by) = @_;
	my ($columns, $from) = split / FROM /, $tuples, 2;
	my $name = $group_by ? "'out/' || $group_by" : "'out'";

	$from .= " GROUP BY $group_by" if $group_by;
	$options //= q{'{}'};
	return (side => 'hfile_export', output => 'out', expect => { cells => $cells },
		sql => "SELECT sum(cells) AS cells FROM (SELECT hfile_agg($name, $options) WITHIN GROUP (ORDER BY $columns) "
		  . "AS files FROM $from) exports, unnest(files)");
}

# $cells is what a full export would write; %expect holds totals of the run.
sub sync_call
{
	my ($cells, $query, $options, %expect) = @_;
	return (side => 'hfile_export', sql => sync_sql($query, $options), units => $cells, expect => \%expect);
}

# The reading calls need a setup that exports "source", and lists some of its keys in the table "wanted".

sub scan_call
{
	my ($cells) = @_;
	return (side => 'hfile_export', setup => 1, expect => { cells => $cells },
		sql => q{SELECT count(*) AS cells FROM hfile_scan('source')});
}

sub verify_call
{
	my ($cells) = @_;
	return (side => 'hfile_export', setup => 1, units => $cells, expect => { problems => 0 },
		sql => q{SELECT count(*) AS problems FROM hfile_verify('source')});
}

# Each of the gets must find its row.
sub get_call
{
	my (%expect) = @_;
	return (side => 'hfile_export', setup => 1, expect => { misses => 0, %expect },
		sql => 'SELECT count(*) AS units, sum(found) AS cells, count(*) FILTER (WHERE found = 0) AS misses '
		  . q{FROM wanted w, LATERAL (SELECT count(*) AS found FROM hfile_get('source', w.key)) g});
}

1;
