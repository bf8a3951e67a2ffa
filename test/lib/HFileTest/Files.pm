# Makes folders that are no exports, and damages files, for the tests of the readers.
package HFileTest::Files;

use strict;
use warnings FATAL => 'all';

use Carp;
use Exporter 'import';
use File::Basename qw(dirname);
use File::Path qw(make_path);
use JSON::XS;
use PostgreSQL::Test::Utils qw(slurp_file);

our @EXPORT_OK = qw(put_file copy_file edit_file edit_json flip_byte);

# Writes a file, and the folders above it.
sub put_file
{
	my ($path, $bytes) = @_;
	make_path(dirname($path));
	open my $file, '>:raw', $path or croak "could not open $path: $!";
	print $file $bytes;
	close $file or croak "could not write $path: $!";
	return;
}

sub copy_file
{
	my ($from, $to) = @_;
	return put_file($to, slurp_file($from));
}

# The code changes $_, which holds the file's bytes.
sub edit_file
{
	my ($path, $edit) = @_;
	local $_ = slurp_file($path);
	$edit->();
	return put_file($path, $_);
}

# The code changes the hash that it is given.
sub edit_json
{
	my ($path, $edit) = @_;
	my $document = decode_json(slurp_file($path));
	$edit->($document);
	return put_file($path, encode_json($document));
}

sub flip_byte
{
	my ($path, $offset) = @_;
	return edit_file($path, sub { substr($_, $offset, 1) ^= "\x55" });
}

1;
