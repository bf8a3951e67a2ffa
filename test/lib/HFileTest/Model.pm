# What an HBase table shows after any puts and delete markers, if its families keep every version.
# A cell is a hash of key, family, qualifier, ts, kind and value.
package HFileTest::Model;

use strict;
use warnings FATAL => 'all';

use List::Util qw(any);

sub new { return bless { puts => {}, markers => {} }, $_[0]; }

sub hides
{
	my ($marker, $put) = @_;
	return $marker->{key} eq $put->{key}
	  && $marker->{family} eq $put->{family}
	  && ($marker->{kind} =~ /family/ || $marker->{qualifier} eq $put->{qualifier})
	  && ($marker->{kind} =~ /version/ ? $marker->{ts} == $put->{ts} : $marker->{ts} >= $put->{ts});
}

# Of two puts of one version, the later wins.
sub add
{
	my ($self, @cells) = @_;
	foreach my $cell (@cells)
	{
		if ($cell->{kind} eq 'put')
		{
			$self->{puts}{ pack '(n/a)4', @$cell{qw(key family qualifier ts)} } = $cell;
		}
		else
		{
			push @{ $self->{markers}{ $cell->{key} } }, $cell;
		}
	}
	return;
}

# Drops the markers with what they hide, so that they no longer hide old cells that arrive later.
sub compact
{
	my ($self) = @_;
	my @visible = $self->visible;

	@$self{qw(puts markers)} = ({}, {});
	return $self->add(@visible);
}

# In HBase's order.
sub visible
{
	my ($self) = @_;
	my @visible = sort {
		$a->{key} cmp $b->{key}
		  or $a->{family} cmp $b->{family}
		  or $a->{qualifier} cmp $b->{qualifier}
		  or $b->{ts} <=> $a->{ts}
	} grep { !$self->_is_hidden($_) } values %{ $self->{puts} };
	return @visible;
}

sub _is_hidden
{
	my ($self, $put) = @_;
	return any { hides($_, $put) } @{ $self->{markers}{ $put->{key} } // [] };
}

1;
