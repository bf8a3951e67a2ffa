# Talks to the HBase that scripts/test starts.  All tests share it, two at a time, so each must use
# table names of its own.  Keys, names and values are byte strings.  A method dies if HBase refuses.
#
#   my $hbase = HFileTest::HBase->new;
#   $hbase->create_table('orders', [ 'd' ]);
#   $hbase->load('orders', $node->directory('orders'));
#   $hbase->check_ok('orders', $node, q{SELECT id::text, 'd', 'total', total::text FROM orders});
#
# A cell is a hash of key, family, qualifier, value, ts and kind, as in hfile_scan.
package HFileTest::HBase;

use strict;
use warnings FATAL => 'all';

use Carp;
use File::Temp ();
use HFileTest::Node qw(literal);
use IO::Socket::INET;
use JSON::XS;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More ();
use Time::HiRes qw(sleep);

my $json = JSON::XS->new->latin1;

# Connects, waiting for HBase to start.
sub new
{
	my ($class) = @_;
	my $home = $ENV{HFILE_HBASE} // croak 'there is no HBase; run this test through scripts/test';
	my $pid = slurp_file("$home/pid") + 0;

	until (-e "$home/port")
	{
		kill(0, $pid) or croak "HBase did not start; see $home/hbase.log";
		sleep 0.1;
	}
	my $socket = IO::Socket::INET->new('127.0.0.1:' . slurp_file("$home/port"))
	  or croak "could not connect to HBase: $@";
	return bless { home => $home, socket => $socket }, $class;
}

# The folder that holds hbase-site.xml, and the program that stands in for the "hbase" command.
sub conf_folder { return "$_[0]{home}/conf"; }
sub launcher { return "$_[0]{home}/bin/hbase"; }

# Runs a command of test/hbase/src/harness: 'do_this' is the class DoThisCommand.
sub call
{
	my ($self, $command, %arguments) = @_;
	my $socket = $self->{socket};

	print $socket $json->encode({ %arguments, command => $command }) . "\n";
	my $reply = $json->decode(<$socket> // croak "HBase has gone; see $self->{home}/hbase.log");
	croak "$command failed: $reply->{error}" if exists $reply->{error};
	return $reply->{result};
}

sub version { return $_[0]->call('version'); }

# The codecs that this HBase reads; 2.4 needs a native library for the others.
sub codecs
{
	my ($self) = @_;
	return qw(none gz), $self->version =~ /^2\.4\./ ? () : qw(snappy lz4 zstd);
}

# Call this with 'hadoop' or 'hbase' before any use of zstd: the whole cluster has one framing, and
# this reserves the choice until the test ends.
sub use_zstd
{
	my ($self, $framing) = @_;
	return $self->call('use_zstd', framing => $framing);
}

# Families are a list of names, or a hash such as { d => { versions => 3, compression => 'gz' } }.
# Option: splits, a list of keys.
sub create_table
{
	my ($self, $table, $families, %options) = @_;
	$families = { map { $_ => {} } @$families } if ref $families eq 'ARRAY';
	return $self->call('create_table', table => $table, families => $families, %options);
}

sub truncate_table { return $_[0]->call('truncate', table => $_[1]); }
sub drop_table { return $_[0]->call('drop_table', table => $_[1]); }
sub split_table { return $_[0]->call('split', table => $_[1], key => $_[2]); }
sub compact { return $_[0]->call('compact', table => $_[1]); }

# Each region in order, as { start => KEY, files => { FAMILY => COUNT } }.
sub regions { return @{ $_[0]->call('regions', table => $_[1]) }; }

# Bulk-loads a copy of a folder and returns the number of files; dies if one was skipped or split.
# Option: max_files, for one family of one region.
sub load
{
	my ($self, $table, $folder, %options) = @_;
	return $self->call('load', table => $table, folder => $folder, %options);
}

# Writes cells as a client would.  Only key and family are needed; a kind makes a delete marker.
sub put
{
	my ($self, $table, @cells) = @_;
	return $self->call('write', table => $table, cells => \@cells);
}

sub delete_rows
{
	my ($self, $table, @keys) = @_;
	return $self->call('write', table => $table, rows => \@keys);
}

# Returns a list of cells.  Options: start, stop, reversed, all_versions, raw (all versions and the
# markers), min_ts, max_ts (exclusive), and columns, a list of 'family' or 'family:qualifier'.
sub scan
{
	my ($self, $table, %options) = @_;
	return @{ $self->call('scan', table => $table, %options) };
}

sub get
{
	my ($self, $table, $key, %options) = @_;
	return $self->scan($table, key => $key, %options);
}

# The standard check.  The query gives every cell that the table must hold, in all its versions, as
# (key, family, qualifier, value [, ts]): four of text or bytea, and a bigint.  The scan, the gets
# and the reverse scan must agree with it, with no checksum warning, and then again after a split
# and after a major compaction.  Returns { rows, cells } or { problem }.  Options:
#
#   as_loaded => 1   leave out the split and the compaction, so the table stays as it is
#   sample => N      get one row in N, and scan one stretch of rows in N backward
#   sorted => 1      the query gives HBase's order already
sub check
{
	my ($self, $table, $node, $query, %options) = @_;
	my $expected = File::Temp->new;

	$query = _in_hbase_order($node, $query) unless delete $options{sorted};
	$node->sql(<<~"SQL");
		CREATE FUNCTION pg_temp.bytes(bytea) RETURNS bytea RETURN \$1;
		CREATE FUNCTION pg_temp.bytes(text) RETURNS bytea RETURN convert_to(\$1, 'UTF8');
		COPY ($query) TO @{[ literal("$expected") ]} (FORMAT binary, ENCODING 'UTF8');
		SQL
	return $self->call('check', table => $table, expected => "$expected", %options);
}

# The standard check as one test, which may have a "name" among its options.
sub check_ok
{
	my ($self, $table, $node, $query, %options) = @_;
	my $name = delete $options{name} // "HBase serves $table";
	my $result = $self->check($table, $node, $query, %options);

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	Test::More::is($result->{problem}, undef, $name);
	return $result;
}

sub _in_hbase_order
{
	my ($node, $query) = @_;
	my @columns = split /\n/, $node->sql("$query \\gdesc");
	my ($ts, $newest_first) = @columns > 4 ? (', ts', ', ts DESC') : ('', '');

	return "SELECT pg_temp.bytes(k), pg_temp.bytes(f), pg_temp.bytes(q), pg_temp.bytes(v)"
	  . ($ts && ', ts::bigint')
	  . " FROM ($query) cells (k, f, q, v$ts) ORDER BY 1, 2, 3$newest_first";
}

1;
