# Runs the C unit tests, and joins the TAP of their programs into one stream.
use strict;
use warnings FATAL => 'all';

use Test::More;

open my $output, '-|', qw(make -s -C test/unit check) or die "could not run make: $!";
while (my $line = <$output>)
{
	chomp $line;
	if ($line =~ /^(not )?ok\b[\s\d-]*(.*)/)
	{
		ok(!$1, $2);
	}
	elsif ($line !~ /^1\.\.\d+/)
	{
		diag($line);
	}
}
ok(close($output), 'every program builds and exits cleanly');

done_testing();
