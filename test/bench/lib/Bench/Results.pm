# A run's figures in a TSV file: "# name: value" lines that describe the run, a header, and a line for each measurement.
package Bench::Results;

use strict;
use warnings;

use IO::Handle;
use List::Util qw(max min pairs);

my @LABELS = qw(case side round hash);
my @FIGURES = qw(wall_s inner_s cpu_s server_cpu_s peak_kb bytes state_bytes rows cells units);

# Starts a file.  Each measurement is written at once, so a run that is stopped keeps what it has.
sub create
{
	my ($class, $path, @facts) = @_;

	open my $file, '>', $path or die "could not create $path: $!\n";
	$file->autoflush(1);
	print $file "# $_->[0]: $_->[1]\n" for pairs @facts;
	print $file join("\t", @LABELS, @FIGURES), "\n";
	return bless { file => $file }, $class;
}

sub add
{
	my ($self, $figures) = @_;
	my @fields = (@$figures{@LABELS}, map { defined && /\./ ? sprintf('%.6f', $_) : $_ } @$figures{@FIGURES});

	print { $self->{file} } join("\t", map { $_ // '' } @fields), "\n" or die "could not write the results: $!\n";
	return;
}

# Reads a file, and sums up each case: the highest peak_kb, the lowest wall_s as best_s,
# and the median of every other figure.
sub load
{
	my ($class, $path) = @_;
	my (%facts, @columns, @names, %rounds);

	open my $file, '<', $path or die "could not open $path: $!\n";
	while (my $line = <$file>)
	{
		$line =~ s/\r?\n//;
		if ($line =~ /^# (\w+): (.*)/) { $facts{$1} = $2 }
		elsif (!@columns) { @columns = split /\t/, $line }
		elsif ($line ne '')
		{
			my %round;
			@round{@columns} = split /\t/, $line;
			push @names, $round{case} unless $rounds{ $round{case} // die "$path holds no benchmark results\n" };
			push @{ $rounds{ $round{case} } }, \%round;
		}
	}
	die "$path holds no benchmark results\n" unless @names;
	return bless { facts => \%facts, names => \@names, cases => { map { $_ => _summary($rounds{$_}) } @names } }, $class;
}

sub _summary
{
	my ($rounds) = @_;
	my %case = (name => $rounds->[0]{case}, side => $rounds->[0]{side});

	for my $figure (@FIGURES)
	{
		my @values = sort { $a <=> $b } grep { length } map { $_->{$figure} } @$rounds or next;
		$case{$figure} = $figure eq 'peak_kb' ? max(@values) : ($values[ $#values / 2 ] + $values[ @values / 2 ]) / 2;
	}
	$case{best_s} = min map { $_->{wall_s} } @$rounds if @$rounds > 1;
	return \%case;
}

sub fact { return $_[0]{facts}{ $_[1] } }

# The cases whose names match, in the order they ran.
sub cases
{
	my ($self, $pattern) = @_;
	return map { $self->{cases}{$_} } grep { /$pattern/ } @{ $self->{names} };
}

# The case with the same parent and this last name, if it ran.
sub sibling
{
	my ($self, $case, $name) = @_;
	return $self->{cases}{ $case->{name} =~ s{[^/]+$}{$name}r };
}

1;
