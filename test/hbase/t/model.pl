# Random rounds of puts, NULLs, deletes and replacements leave HBase equal to a model.  Rounds
# overlap in time and differ in storage, and some end with a major compaction.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Model;
use HFileTest::Node qw(literal seed);
use List::Util qw(min shuffle uniq);
use Test::More;

seed();
my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $model = HFileTest::Model->new;

my @keys = map { ($_, "$_\0", "$_\xff") } "\0", 'a', 'ab', 'm', "\x7f", "\x80", "\xff";
my @splits = ('ab', "\x80");
my @families = qw(f g j);

# The empty qualifier has a family to itself: beside others, HBase can skip a family's markers.
my %qualifiers = (f => [qw(a ab b)], g => [''], j => [qw(a ab b)]);
my @kinds = qw(delete_version delete_column delete_family delete_family_version);
my $values = 0;

sub pick { return $_[ rand @_ ]; }
sub some { my $share = shift; return grep { rand() < $share } @_; }
sub random_column { return (family => $_[0], qualifier => pick(@{ $qualifiers{ $_[0] } })); }
sub random_value { return rand() < 0.2 ? undef : rand() < 0.1 ? '' : 'v' . ++$values . 'x' x rand 300; }

sub bytea { return "'\\x" . unpack('H*', $_[0]) . "'::bytea"; }
sub text { return (defined $_[0] ? literal($_[0]) : 'NULL') . '::text'; }

sub null_marker
{
	my ($round, $ts, $marker) = @_;
	return $round->{options}{nulls} eq 'delete' ? { %$marker, null_at => $ts } : ();
}

sub cell
{
	my ($round, %cell) = @_;
	return { %cell, kind => 'put' } if defined $cell{value};
	return null_marker($round, $cell{ts}, { %cell, kind => 'delete_column' });
}

sub family_deletes
{
	my ($key, $ts, @names) = @_;
	return map { { key => $key, family => $_, ts => $ts, kind => 'delete_family' } } @names;
}

# A generator takes a key and a timestamp.  It returns an input row, as SQL, and the cells it means.
sub random_row
{
	my ($round, %at) = @_;
	my @columns = @{ $round->{columns} };
	my @row = map { random_value() } @columns;
	my $object = rand() < 0.15 ? undef : { map { $_ => random_value() } some(0.5, @{ $qualifiers{j} }) };
	my $is_deleted = rand() < 0.1;
	my $sql = join ', ', (map { text($_) } @row), text($object) . '::jsonb', $is_deleted ? 'true' : 'false';

	return $sql, family_deletes(@at{qw(key ts)}, @{ $round->{families} }) if $is_deleted;
	return $sql,
	  (map { cell($round, %at, %{ $columns[$_] }, value => $row[$_]) } keys @columns),
	  (map { cell($round, %at, family => 'j', qualifier => $_, value => $object->{$_}) } keys %{ $object // {} }),
	  $object ? () : null_marker($round, $at{ts}, family_deletes($at{key}, $at{ts} - 1, 'j'));
}

sub random_tuple
{
	my ($round, %at) = @_;
	my $kind = $round->{has_kinds} && rand() < 0.3 ? pick(@kinds) : 'put';
	my %cell = (%at, random_column(pick(@{ $round->{families} })), $kind =~ /family/ ? (qualifier => '') : ());
	my $value = random_value();

	return join(', ', map { text($_) } @cell{qw(family qualifier)}, $value, $kind),
	  $kind eq 'put' ? cell($round, %cell, value => $value) : { %cell, kind => $kind };
}

sub export_rows
{
	my ($name, $round, $input) = @_;
	my $names = join ', ', map { qq{"$_->{family}:$_->{qualifier}"} } @{ $round->{columns} };
	return $node->export($name, qq{SELECT * FROM (VALUES $input) t (k, ":timestamp", $names, "j:*", ":delete")},
		$round->{options});
}

sub export_tuples
{
	my ($name, $round, $input) = @_;
	my $kind = $round->{has_kinds} ? ', kind' : '';
	return $node->sql("SELECT hfile_agg('$name', @{[ literal($round->{options}) ]}) "
		  . "WITHIN GROUP (ORDER BY k, f, q, v, ts$kind) FROM (VALUES $input) t (k, ts, f, q, v, kind)");
}

sub some_columns
{
	my ($family) = @_;
	return map { { family => $family, qualifier => $_ } } uniq map { pick(@{ $qualifiers{$family} }) } 1, 2;
}

sub random_round
{
	my ($number) = @_;
	my @names = @{ pick(['f'], ['g'], [qw(f g)]) };
	my %options = (
		timestamp => 20 + 3 * $number,
		nulls => pick(qw(delete delete skip)),
		replace_rows => pick(qw(false false true)),
		splits => [ map { '\x' . unpack 'H*', $_ } @splits ],
		families => { map { $_ => {} } @names, 'j' },
		blocksize => pick(1024, 65536),
		bloomfilter => pick(qw(none row rowcol)),
		data_block_encoding => pick(qw(none prefix diff fast_diff row_index_v1)));

	return {
		options => \%options,
		families => [ @names, 'j' ],
		columns => [ map { some_columns($_) } @names ],
		$number % 2
		? (generate => \&random_row, per_key => 2, export => \&export_rows)
		: (generate => \&random_tuple, per_key => 8, export => \&export_tuples, has_kinds => rand() < 0.7)
	};
}

# Whether the export would refuse the two cells together.
sub conflict
{
	my ($one, $other) = @_;
	($one, $other) = ($other, $one) if $one->{kind} eq 'put';
	return $one->{ts} == $other->{ts} && $other->{kind} eq 'put' && HFileTest::Model::hides($one, $other);
}

# Returns the input rows for one key, having added what they mean to the model.
sub change_key
{
	my ($round, $key) = @_;
	my $default = $round->{options}{timestamp};
	my (@input, @cells, @times);

	foreach (0 .. rand $round->{per_key})
	{
		my $own = rand() < 0.5 ? undef : $default + 2 - int rand 12;
		my ($sql, @new) = $round->{generate}->($round, key => $key, ts => $own // $default);
		next if grep { my $cell = $_; grep { conflict($cell, $_) } @cells } @new;
		push @input, sprintf '(%s, %s::bigint, %s)', bytea($key), $own // 'NULL', $sql;
		push @cells, @new;
		push @times, $own // $default;
	}
	if ($round->{options}{replace_rows} eq 'true')
	{
		my $earliest = min(@times);

		# Where markers can be given, a NULL is one like any other.
		@cells = grep { ($_->{null_at} // -1) != $earliest } @cells if !$round->{has_kinds};
		push @cells, family_deletes($key, $earliest - 1, @{ $round->{families} });
	}
	$model->add(@cells);
	return @input;
}

sub show
{
	return map { sprintf '%s/%s:%s@%d=%s', unpack('H*', $_->{key}), @$_{qw(family qualifier ts value)} } @_;
}

# Besides the whole table, reads what lets HBase skip files: named columns and time ranges.
sub agrees_ok
{
	my ($name, $now) = @_;
	my @visible = $model->visible;
	my $start = $now - int rand 15;
	my $end = $start + 1 + int rand 6;
	my @found = map { show($hbase->scan('model', all_versions => 1, @$_)) } [], [ min_ts => $start, max_ts => $end ];
	my @expected = show(@visible, grep { $_->{ts} >= $start && $_->{ts} < $end } @visible);

	foreach my $key (@keys)
	{
		my %column = random_column(pick(@families));
		my $column = "$column{family}:$column{qualifier}";
		push @found, show($hbase->get('model', $key, all_versions => 1, columns => [$column]));
		push @expected, show(grep { $_->{key} eq $key && "$_->{family}:$_->{qualifier}" eq $column } @visible);
	}
	return is_deeply(\@found, \@expected, "$name: " . @visible . ' cells');
}

$hbase->create_table('model', { map { $_ => { versions => 1000 } } @families }, splits => \@splits);
foreach my $number (1 .. 40)
{
	my $round = random_round($number);
	my @input = map { change_key($round, $_) } uniq pick(@keys), some(0.6, @keys);

	$round->{export}->("round$number", $round, join ', ', shuffle @input);
	$hbase->load('model', $node->directory("round$number"));
	agrees_ok("round $number", $round->{options}{timestamp}) or last;
	next if $number % 10;

	$hbase->compact('model');
	$model->compact;
	agrees_ok("compaction after round $number", $round->{options}{timestamp}) or last;
}

done_testing();
