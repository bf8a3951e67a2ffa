# Every ```sql block of the manual runs with no error or warning, in order within its page.
use strict;
use warnings FATAL => 'all';

use HFileTest::Cron qw(preload_cron);
use HFileTest::Node;
use HFileTest::Page;
use Test::More;

# Puts each block at its own line, so that psql's line numbers are the page's.
sub script
{
	my $script = '';
	$script .= "\n" x ($_->{line} - 1 - $script =~ tr/\n//) . $_->{sql} for @_;
	return $script;
}

sub mentions
{
	my ($pattern, @blocks) = @_;
	return grep { $_->{sql} =~ $pattern } @blocks;
}

my $needs_cron = qr/\b(?:pg_cron\b|cron\.)/;

foreach my $path (glob '*.md docs/*.md')
{
	my @blocks = HFileTest::Page->new($path)->blocks or next;

	# Roles and settings belong to the cluster, so a new database would not be new enough.
	my $node = HFileTest::Node->create($path =~ s/\W/_/gr);
	$node->sql('DROP EXTENSION hfile_export') if $path eq 'README.md';

	if (mentions($needs_cron, @blocks) && !preload_cron($node))
	{
		@blocks = grep { !mentions($needs_cron, $_) } @blocks;
		SKIP: { skip "$path: pg_cron is not packaged for this PostgreSQL", 1; }
	}
	$node->sql('CREATE EXTENSION pg_cron')
	  if mentions($needs_cron, @blocks) && !mentions(qr/CREATE EXTENSION pg_cron/, @blocks);

	local $ENV{PGOPTIONS} = '-c client_min_messages=warning';
	my ($status, undef, $messages) = $node->psql('postgres', script(@blocks));
	is("$status $messages", '0 ', "$path: " . @blocks . ' blocks run');
	$node->stop;
}

done_testing();
