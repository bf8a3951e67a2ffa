# The ```sql blocks of a page of the manual, so that tests run the very SQL that readers see.
#
#   my $page = HFileTest::Page->new('docs/recipes.md');
#   my ($setup, $export) = $page->section('Versions');
package HFileTest::Page;

use strict;
use warnings FATAL => 'all';

use Carp;
use PostgreSQL::Test::Utils qw(slurp_file);

sub new
{
	my ($class, $path) = @_;
	my $text = slurp_file($path);
	my ($heading, @blocks) = ('');

	# Every fenced block is matched, so that a shell comment is not taken for a heading.
	while ($text =~ /^\#+[ ](?<heading>\N+) | ^[ ]*```(?<language>\w*)\n (?<body>.*?) ^[ ]*```$/gmsx)
	{
		$heading = $+{heading} // $heading;
		next if ($+{language} // '') ne 'sql';
		my $line = 2 + substr($text, 0, $-[0]) =~ tr/\n//;
		push @blocks, { heading => $heading, line => $line, sql => $+{body} };
	}
	return bless { path => $path, blocks => \@blocks }, $class;
}

# Every block in order, as a hash of heading, line and sql.
sub blocks { return @{ $_[0]{blocks} }; }

# The SQL of each block under a heading.
sub section
{
	my ($self, $heading) = @_;
	my @sql = map { $_->{sql} } grep { $_->{heading} eq $heading } $self->blocks;
	return @sql ? @sql : croak "$self->{path} has no SQL under \"$heading\"";
}

1;
