# Timestamps, NULLs and delete markers mean in HBase what the manual says.
use strict;
use warnings FATAL => 'all';

use HFileTest::Call;
use HFileTest::HBase;
use HFileTest::Node qw(literal);
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $exports = 0;

sub show
{
	return join ' ', map { "$_->{key}/$_->{family}:$_->{qualifier}\@$_->{ts}"
		  . ($_->{kind} eq 'put' ? "=$_->{value}" : "!$_->{kind}") } @_;
}

sub create
{
	my ($name, %settings) = @_;
	$hbase->create_table("versions_$name", { map { $_ => { versions => 10, %settings } } qw(f g) });
	return "versions_$name";
}

# The call that exports VALUES of (key, family, qualifier, value, ts, kind).
sub cells_sql
{
	my ($name, $values, $options) = @_;
	return sprintf 'SELECT hfile_agg(%s, %s) WITHIN GROUP (ORDER BY k, f, q, v, ts, kind) '
	  . 'FROM (VALUES %s) cells (k, f, q, v, ts, kind)', literal($name), literal($options // {}), $values;
}

sub load_cells
{
	my ($table, @arguments) = @_;
	$node->sql(cells_sql(++$exports, @arguments));
	return $hbase->load($table, $node->directory($exports));
}

sub load_rows
{
	my ($table, @arguments) = @_;
	$node->export(++$exports, @arguments);
	return $hbase->load($table, $node->directory($exports));
}

# Compares all versions, through every way of reading, also after a split and a major compaction.
sub holds_ok
{
	my ($table, $values, $name) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return $hbase->check_ok($table, $node, "VALUES $values", name => $name);
}

subtest 'order within a row' => sub {
	my $table = create('order');
	my $cells = q{('r', 'f', 'b', 'B', 5, 'put'), ('r', 'f', 'a', 'A', 5, 'put'),
		('r', 'f', 'b', NULL, 4, 'delete_column'), ('r', 'f', NULL, NULL, 3, 'delete_family')};

	load_cells($table, $cells);
	is(show($hbase->scan($table, raw => 1)),
		'r/f:@3!delete_family r/f:a@5=A r/f:b@5=B r/f:b@4!delete_column', 'markers lie among the values');
	holds_ok($table, q{('r', 'f', 'a', 'A', 5), ('r', 'f', 'b', 'B', 5)}, 'and hide none of them');
	like($node->messages(cells_sql('tie', $cells =~ s/NULL, 4/NULL, 5/r)),
		qr/23505: cell "r\/f:b\@5" is both written and deleted/, 'a marker that would is an error');
};

subtest 'an empty qualifier in a replaced row' => sub {
	my $table = create('empty');
	load_rows($table, q{SELECT 'r', 'A' AS "f:a", 'E' AS "f:"}, { timestamp => 5, replace_rows => 'true' });
	is(show($hbase->scan($table, raw => 1)), 'r/f:@5=E r/f:@4!delete_family r/f:a@5=A', 'comes before the marker');
};

subtest 'versions' => sub {
	my $table = create('history');
	load_cells($table, join ', ', map { "('cells', 'f', 'q', 'v$_', $_, 'put')" } 1, 3, 2);
	load_rows($table, q{SELECT 'rows', 'v' || t AS "f:q", t AS ":timestamp" FROM unnest(ARRAY[1, 3, 2]) t});

	is(show($hbase->get($table, $_, raw => 1)), "$_/f:q\@3=v3 $_/f:q\@2=v2 $_/f:q\@1=v1", "$_: newest first")
	  for qw(cells rows);
	is(show($hbase->scan($table, all_versions => 1, min_ts => $_, max_ts => $_ + 1)),
		"cells/f:q\@$_=v$_ rows/f:q\@$_=v$_", "a time range finds version $_ alone")
	  for 1 .. 3;
};

subtest 'units of time' => sub {
	my $table = create('units');
	my %sources = (
		option => sub { $node->export_sql($_[0], q{SELECT 'option', 'v' AS "f:q"})
			  =~ s/'\{\}'/jsonb_build_object('timestamp', $_[1])/r },
		column => sub { $node->export_sql($_[0], qq{SELECT 'column', 'v' AS "f:q", $_[1] AS ":timestamp"}) },
		argument => sub { cells_sql($_[0], "('argument', 'f', 'q', 'v', $_[1], 'put')") });
	my %refusals = (
		1704164645 => 'looks like seconds',
		1704164645000000 => 'looks like microseconds',
		-1 => 'is out of range',
		"timestamptz 'infinity'" => 'cannot be infinite');

	foreach my $source (sort keys %sources)
	{
		$node->sql($sources{$source}->($source, "timestamptz '2024-01-02 03:04:05+00'"));
		$hbase->load($table, $node->directory($source));
		is(show($hbase->get($table, $source)), "$source/f:q\@1704164645000=v", "$source: milliseconds");
		like($node->messages($sources{$source}->('refused', $_)), qr/22008: .*$refusals{$_}/, "$source: $_")
		  for sort keys %refusals;
	}
};

subtest 'a deleted row' => sub {
	my $table = create('delete');
	load_rows($table, q{SELECT k, 'old' AS "f:q", 'old' AS "g:q" FROM unnest(ARRAY['r1', 'r2']) k}, { timestamp => 5 });
	load_rows($table, q{SELECT k, 'new' AS "f:q", 'new' AS "g:q", k = 'r1' AS ":delete" FROM unnest(ARRAY['r1', 'r2']) k},
		{ timestamp => 6 });
	is(show($hbase->get($table, 'r1', columns => [qw(f:q g:q)])), '', 'is gone from both families');
	holds_ok($table, join(', ', map { "('r2', '$_', 'q', 'new', 6), ('r2', '$_', 'q', 'old', 5)" } qw(f g)),
		'and its neighbor is new');
};

subtest 'NULLs' => sub {
	my $kept = q{, ('r', 'f', 'a', 'v2', 2), ('r', 'f', 'a', 'v1', 1)};
	foreach my $nulls (qw(delete skip))
	{
		foreach my $call (HFileTest::Call->both($node))
		{
			my $export = $call->prepare("versions_$nulls",
				rows => q{SELECT k, NULL AS "f:a", b AS "f:b" FROM (VALUES ('r', ''), ('s', NULL)) t (k, b)},
				cells => q{VALUES ('r', 'f', 'a', NULL), ('r', 'f', 'b', ''), ('s', 'f', 'a', NULL), ('s', 'f', 'b', NULL)});
			my $table = $export->name;

			$export->run(nulls => $nulls, timestamp => 3);
			$export->load($hbase, { f => { versions => 10 } });
			$hbase->put($table, map { { key => 'r', family => 'f', qualifier => 'a', ts => $_, value => "v$_" } } 1, 2);
			holds_ok($table, q{('r', 'f', 'b', '', 3)} . ($nulls eq 'skip' ? $kept : ''), "$table: the stored versions");
			is($node->sql("SELECT rows_put, rows_empty FROM hfile_list() WHERE name = '$table'"),
				'1|1', "$table: the row of NULLs is counted");
		}
	}
};

subtest 'exports in one DO block' => sub {
	my $table = create('tie');

	# Many pairs, so that some would share a millisecond if nothing kept them apart.
	$node->sql(<<~'SQL');
		DO $$ BEGIN FOR i IN 1..10 LOOP
			PERFORM hfile_export('null' || i, 'SELECT $1, NULL AS "f:q"', '{}', i);
			PERFORM hfile_export('value' || i, 'SELECT $1, $1 AS "f:q"', '{}', i);
		END LOOP; END $$
		SQL
	$hbase->load($table, $node->directory($_)) for map { ("value$_", "null$_") } 1 .. 10;
	$hbase->check_ok($table, $node, q{SELECT i::text, 'f', 'q', i::text FROM generate_series(1, 10) i},
		name => 'a value wins over the NULL before it, even if that is loaded last');
};

# HBase skips a file by its time range and by its bloom filters.  Each marker here is alone in its
# file, so a read that wrongly skips the file shows a hidden value.
my $stored = join ', ', map { "('r', 'f', 'a', 'a$_', $_, 'put'), ('r', 'f', 'b', 'b$_', $_, 'put')" } 5, 7;
my @markers = (
	[ 'delete_version', \&load_cells, q{('r', 'f', 'a', NULL, 7, 'delete_version')}, {}, 'a5 b7 b5' ],
	[ 'delete_column', \&load_cells, q{('r', 'f', 'a', NULL, 10, 'delete_column')}, {}, 'b7 b5' ],
	[ 'delete_family', \&load_cells, q{('r', 'f', NULL, NULL, 6, 'delete_family')}, {}, 'a7 b7' ],
	[ 'delete_family_version', \&load_cells, q{('r', 'f', '', NULL, 7, 'delete_family_version')}, {}, 'a5 b5' ],
	[ 'NULL', \&load_rows, q{SELECT 'r', NULL AS "f:a"}, {}, 'b7 b5' ],
	[ ':delete', \&load_rows, q{SELECT 'r', true AS ":delete"}, { family => 'f' }, '' ],
	[ 'replace_rows', \&load_rows, q{SELECT 'r', 'c10' AS "f:c"}, { replace_rows => 'true' }, 'c10' ],
	[ 'replace_rows at a tie', \&load_rows, q{SELECT 'r', 'a7' AS "f:a"},
		{ replace_rows => 'true', timestamp => 7 }, 'a7 b7' ],
	[ 'replace_rows with a later NULL', \&load_rows,
		q{SELECT 'r', v AS "f:a", t AS ":timestamp" FROM (VALUES ('a9', 9), (NULL, 10)) versions (v, t)},
		{ replace_rows => 'true' }, '' ],
	[ 'JSON null', \&load_rows, q{SELECT 'r', jsonb '{"a": null, "c": "c10"}' AS "f:*"}, {}, 'b7 b5 c10' ],
	[ 'NULL object', \&load_rows, q{SELECT 'r', NULL::jsonb AS "f:*", 'c10' AS "f:c"}, {}, 'c10' ]);

foreach my $bloom (qw(none row rowcol))
{
	my $table = create("markers_$bloom", bloomfilter => $bloom);
	my $row = 0;

	foreach my $marker (@markers)
	{
		my ($name, $load, $input, $options, $visible) = @$marker;
		my $key = 'r' . $row++;
		my $values = sub { join ' ', map { $_->{value} } $hbase->get($table, $key, all_versions => 1, @_) };
		my $matching = sub { join ' ', grep { /$_[0]/ } split ' ', $visible };

		load_cells($table, $stored =~ s/'r'/'$key'/gr, { bloomfilter => $bloom });
		$load->($table, $input =~ s/'r'/'$key'/r, { timestamp => 10, bloomfilter => $bloom, %$options });
		is_deeply(
			[ $values->(), $values->(columns => ['f:a']), $values->(columns => ['f:b']),
				$values->(max_ts => 6), $values->(min_ts => 7, max_ts => 8, columns => ['f:a']) ],
			[ $visible, map { $matching->($_) } qw(a b 5 a7) ],
			"$name, bloom filter $bloom: gets of the row, of named columns and of time ranges");
	}
}

done_testing();
