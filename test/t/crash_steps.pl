# A backend is killed before each change that it makes to a file.  After recovery its transaction
# has happened wholly or not at all, as the database says, and nothing is left in staging.
use strict;
use warnings FATAL => 'all';

use HFileTest::Store;
use Test::More;

my $node = HFileTest::Store->create_with_faults('main');
$node->sql('CREATE TABLE committed (name text);' . $node->put_sql('first', 1));

sub runs
{
	my ($series) = @_;
	return join ' ',
	  map { $node->version("$series/$_") eq 'broken' ? 'broken' : $_ } grep { /^\d/ } split / /,
	  $node->names($series);
}

# Each is given a fresh name.  "observe" must give "before" or "after".
my %scenarios = (
	publish => {
		change => sub { $node->put_sql("$_[0]/x", 2) },
		observe => sub { $node->version("$_[0]/x") },
		before => 'absent',
		after => 2,
	},
	overwrite => {
		set_up => sub { $node->sql($node->put_sql($_[0], 1)) },
		change => sub { $node->put_sql($_[0], 2, overwrite => \1) },
		observe => sub { $node->version($_[0]) },
		before => 1,
		after => 2,
	},
	remove => {
		set_up => sub { $node->sql($node->put_sql($_[0], 1)) },
		change => sub { "SELECT hfile_remove('$_[0]');" },
		observe => sub { $node->version($_[0]) },
		before => 1,
		after => 'absent',
	},
	prune => {
		set_up => sub {
			$node->sql($node->sync_sql($_[0], 1));
			$node->write_ledger($_[0], 1);
		},
		change => sub { $node->sync_sql($_[0], 2) },
		observe => \&runs,
		before => '000001',
		after => '000002',
	});

# Returns whether the kill struck.
sub attempt
{
	my ($scenario, $name, $with_xid, $step) = @_;
	$scenario->{set_up}->($name) if $scenario->{set_up};
	return $node->crash("SET synchronous_commit = off; BEGIN; SELECT fault_arm('k', $step);"
		  . ($with_xid ? "INSERT INTO committed VALUES ('$name');" : '')
		  . $scenario->{change}->($name)
		  . "COMMIT; SELECT fault_arm('-', 0);");
}

# Runs recovery, and returns whether the name's row was committed and what is wrong.
sub recover
{
	my ($name) = @_;
	my ($committed, $unsettled) = split /\|/, $node->sql(
		"SELECT EXISTS (SELECT FROM committed WHERE name = '$name'),
			(SELECT count(*) FROM hfile_list() WHERE state <> 'published')");
	return ($committed eq 't', ($unsettled ? 'unsettled ' : '') . $node->staging);
}

my %histories;
foreach my $label (sort keys %scenarios)
{
	my $scenario = $scenarios{$label};
	foreach my $with_xid (0, 1)
	{
		my $title = "$label with" . ($with_xid ? ' an xid' : ' no xid');
		my ($history, @wrong) = ('');

		for (my $step = 1;; $step++)
		{
			my $name = "$label-$with_xid-$step";
			last if !attempt($scenario, $name, $with_xid, $step);
			push @wrong, "$step: partial" if $scenario->{observe}->($name) =~ /broken/;

			my ($committed, $left) = recover($name);
			my $found = $scenario->{observe}->($name);
			$history .= $found eq $scenario->{before} ? 'b' : $found eq $scenario->{after} ? 'a' : '?';
			push @wrong, "$step: $left" if $left;
			push @wrong, "$step: the database disagrees"
			  if $with_xid && $committed != ($found eq $scenario->{after});
		}
		$histories{$title} = $history;
		# With an xid the WAL writer can take over a step, which blurs the boundary.
		like($history, $with_xid ? qr/^b{3,}[ab]{0,3}a{3,}$/ : qr/^b{3,}a{3,}$/,
			"$title: undone up to one step, and done from there on");
		is("@wrong", '', "$title: whole, clean and agreed at each of " . length($history) . ' steps');
	}
}

# Recovery is itself killed at each step, from the first crash that leaves a commit to finish.
my $overwrite = $scenarios{overwrite};
my $commit_step = 1 + index $histories{'overwrite with an xid'}, 'a';

my ($kills, @wrong) = (0);
for (;; $kills++)
{
	my $name = "again-$kills";
	attempt($overwrite, $name, 1, $commit_step);
	last if !$node->crash("SELECT fault_arm('k', $kills + 1); SELECT hfile_list(); SELECT fault_arm('-', 0);");
	my ($committed, $left) = recover($name);
	push @wrong, "$name $left" if $left || $node->version($name) ne ($committed ? 2 : 1);
}
cmp_ok($kills, '>=', 5, 'recovery has steps of its own');
is("@wrong", '', 'recovery resumes after a crash at any of them');

done_testing();
