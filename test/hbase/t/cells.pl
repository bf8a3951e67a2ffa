# Through both calls, HBase serves keys, qualifiers and families in the order and form it needs.
use strict;
use warnings FATAL => 'all';

use HFileTest::Call;
use HFileTest::HBase;
use HFileTest::Node qw(literal);
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

sub keys_sort_as_bytes
{
	my ($call) = @_;
	my %inputs = (
		numbers => 'SELECT i::text k FROM generate_series(1, 12) i ORDER BY i',
		letters => q{SELECT k COLLATE "en-x-icu" k FROM unnest('{B,é,a}'::text[]) k ORDER BY 1});
	my %out_of_order = (numbers => qr/"10".*"9"|"9".*"10"/s, letters => qr/"B".*"a"|"a".*"B"/s);

	foreach my $input (sort keys %inputs)
	{
		my $export = $call->prepare(
			"order_$input",
			rows => qq{SELECT k, 'v' || k AS "f:q" FROM ($inputs{$input}) s},
			cells => qq{SELECT k, 'f', 'q', 'v' || k FROM ($inputs{$input}) s});

		my $error = $export->messages(presorted => \1);
		like($error, $out_of_order{$input}, "$call->{name}: presorted $input show both keys");
		like($error, qr/HINT: .*(byte|"C")/, 'and hint at byte order');
		ok(!-e $export->folder, 'and publish nothing');

		$export->run;
		$export->serves_ok($hbase, ['f']);
	}
	return;
}

sub qualifiers_sort_as_bytes
{
	my ($call) = @_;
	my @arrival = ('amtusd', 'amt', 'Amt', '');
	my $export = $call->prepare(
		'qualifiers',
		rows => "SELECT 'r' k, " . join(', ', map { qq{'<$_>' AS "f:$_"} } @arrival),
		cells => 'VALUES ' . join(', ', map { "('r', 'f', '$_', '<$_>')" } @arrival));

	$export->run;
	my $table = $export->load($hbase, ['f']);
	is_deeply(
		[ map { $_->{qualifier} } $hbase->scan($table) ],
		[ '', 'Amt', 'amt', 'amtusd' ],
		"$call->{name}: qualifiers are stored in byte order");
	is_deeply([ map { $_->{value} } $hbase->get($table, 'r', columns => ["f:$_"]) ],
		["<$_>"], "a get finds '$_'")
	  for @arrival;
	$export->check_ok($hbase);
	return;
}

sub family_names
{
	my ($call) = @_;
	foreach my $family ('.x', 'a:b', 'a/b', '..', '')
	{
		my $export = $call->prepare(
			'bad_family',
			rows => q{SELECT 'r' k, 'v' q},
			cells => "VALUES ('r', '$family', 'q', 'v')");
		my @option = $call->{name} eq 'export' ? (family => $family) : ();

		like($export->messages(@option), qr/ERROR: .*family/, "$call->{name} refuses '$family'");
		ok(!-e $export->folder, 'and publishes nothing');
	}

	my $export = $call->prepare(
		'odd_families',
		rows => q{SELECT 'r' k, '1' AS "#id:q", '2' AS "CF:q"},
		cells => q{VALUES ('r', '#id', 'q', '1'), ('r', 'CF', 'q', '2')});
	$export->run;
	$export->serves_ok($hbase, [ '#id', 'CF' ]);
	return;
}

# Long keys in small blocks make an index of several levels.
sub deep_index
{
	my ($call) = @_;
	my $input = q{(SELECT repeat('k', 112) || lpad((i * 7)::text, 8, '0') k, md5(i::text) v
		FROM generate_series(1, 10000) i) s};

	foreach my $bloom (qw(row none))
	{
		my $export = $call->prepare(
			"index_$bloom",
			rows => qq{SELECT k, v AS "f:q" FROM $input},
			cells => "SELECT k, 'f', 'q', v FROM $input");
		$export->run(blocksize => 1024, bloomfilter => $bloom);
		is($export->serves_ok($hbase, { f => { bloomfilter => $bloom, blocksize => 1024 } })->{rows},
			10000, 'all 10,000 rows');
	}
	return;
}

sub repeats
{
	my ($call) = @_;
	my ($conflict, $repeat) = map {
		$call->prepare(
			"repeat_$_",
			rows => qq{SELECT 'r' k, v AS "f:q" FROM unnest('{one,$_}'::text[]) v},
			cells => "SELECT 'r', 'f', 'q', v FROM unnest('{one,$_}'::text[]) v",
			expected => "VALUES ('r', 'f', 'q', 'one', 5)")
	} qw(two one);

	like($conflict->messages(timestamp => 5),
		qr/ERROR: .*\br\b.*\bf\b.*\bq\b.*\b5\b/s, "$call->{name}: two values name their cell");
	ok(!-e $conflict->folder, 'and publish nothing');

	$repeat->run(timestamp => 5);
	is($node->sql('SELECT cells, repeats FROM hfile_list() WHERE name = ' . literal($repeat->name)),
		'1|1', 'one value twice is one cell and one repeat');
	$repeat->serves_ok($hbase, { f => { versions => 3 } });
	return;
}

foreach my $call (HFileTest::Call->both($node))
{
	keys_sort_as_bytes($call);
	qualifiers_sort_as_bytes($call);
	family_names($call);
	deep_index($call);
	repeats($call);
}

done_testing();
