# The disk fills at each call that needs space.  Before the commit that is a clear error that leaves
# nothing behind; after it, a warning, and recovery finishes the job.
use strict;
use warnings FATAL => 'all';

use HFileTest::Store;
use Test::More;

my $node = HFileTest::Store->create_with_faults('main', conf => 'fsync = on');
$node->sql('CREATE TABLE committed (name text);' . $node->sync_sql('first', 1));

my %scenarios = (
	publish => { change => sub { $node->put_sql("$_[0]/x", 2) }, export => '/x' },
	overwrite => {
		set_up => sub { $node->put_sql($_[0], 1) },
		change => sub { $node->put_sql($_[0], 2, overwrite => \1) },
		export => ''
	},
	sync => { change => sub { $node->sync_sql($_[0], 1) }, export => '/000001' });

foreach my $label (sort keys %scenarios)
{
	my $scenario = $scenarios{$label};
	foreach my $with_xid (0, 1)
	{
		my ($history, @wrong) = ('');
		for (my $step = 1;; $step++)
		{
			my $name = "$label-$with_xid-$step";
			my $export = $name . $scenario->{export};
			$node->sql($scenario->{set_up}->($name)) if $scenario->{set_up};
			my $before = $node->version($export);

			my (undef, $output, $messages) = $node->psql(
				'postgres',
				"\\set VERBOSITY verbose\nSELECT fault_arm('f', $step); BEGIN;"
				  . ($with_xid ? "INSERT INTO committed VALUES ('$name');" : '')
				  . $scenario->{change}->($name)
				  . "COMMIT; SELECT fault_arm('-', 0);",
				on_error_stop => 0);
			last if $output =~ /f\z/;

			my $failed = $messages =~ /ERROR/ ? 1 : 0;
			$history .= $failed ? 'e' : 'c';
			push @wrong, "$step: $messages"
			  if $failed && $messages !~ /ERROR:  53100: could not .*: No space left on device/;
			push @wrong, "$step: left " . $node->staging if $failed && $node->staging;
			push @wrong, "$step: late without a warning"
			  if !$failed && $node->version($export) eq $before && $messages !~ /WARNING:  53100/;

			$node->sql('SELECT hfile_list()');
			my $rows = $node->sql("SELECT count(*) FROM committed WHERE name = '$name'");
			my $after = $node->version($export);
			push @wrong, "$step: $before became $after"
			  if $failed ? $after ne $before : $after eq $before || $after !~ /^\d+$/;
			push @wrong, "$step: the database disagrees" if $with_xid && $rows == $failed;
			push @wrong, "$step: left " . $node->staging if $node->staging;
		}
		like($history, qr/^e{5,}c+$/, "$label, xid $with_xid: errors, and then commits");
		is(join("\n", @wrong), '', "$label, xid $with_xid: right at " . length($history) . ' steps');
	}
}

# While the disk stays full, a committed overwrite waits, and holds on to its name.
$node->sql($node->put_sql('other', 3));
my $step = 0;
my $output = '';
until ($output =~ /blocked/)
{
	die 'never blocked' if ++$step > 100;
	$node->sql($node->put_sql('waits', 1, overwrite => \1));
	(undef, $output) = $node->psql('postgres',
		"SELECT fault_arm('f', $step);" . $node->put_sql('waits', 2, overwrite => \1)
		  . "SELECT state, ts FROM hfile_list() WHERE name = 'waits'", on_error_stop => 0);
}
like($output, qr/^blocked\|2\npublished\|1\z/m, 'the list shows what is blocked');

# Meanwhile someone puts another export in the place of the one that it was to replace.
rename $node->directory('waits'), $node->directory('aside') or die $!;
rename $node->directory('other'), $node->directory('waits') or die $!;
like($node->messages($node->put_sql('waits', 4, overwrite => \1)), qr/held by an interrupted transaction/,
	'its name stays taken');
is($node->version('waits'), 3, 'and recovery does not replace a stranger');
rename $node->directory('waits'), $node->directory('other') or die $!;
is($node->sql("SELECT state, ts FROM hfile_list() WHERE name = 'waits'") . $node->staging, 'published|2',
	'once the way is clear, it is published');

like(
	$node->messages("SELECT fault_arm('f', 1); SELECT hfile_remove('first')"),
	qr/No space left on device\nHINT:  Free some space/,
	'the error says what to do');

done_testing();
