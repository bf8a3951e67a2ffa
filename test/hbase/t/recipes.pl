# The recipes of docs/recipes.md, run from the page, leave in HBase what it says.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node;
use HFileTest::Page;
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $page = HFileTest::Page->new('docs/recipes.md');

# Runs a block, and loads the export that it wrote.
sub run_and_load
{
	my ($sql, $export, $table) = @_;
	$node->sql($sql);
	return $hbase->load($table, $node->directory($export));
}

sub show
{
	return join ' ', map { "$_->{key}/$_->{family}:$_->{qualifier}=$_->{value}" } @_;
}

subtest 'changes, NULLs and deletes' => sub {
	my ($first, $second) = $page->section('Changes, NULLs and deletes');
	my $table = 'recipe_customers';

	$hbase->create_table($table, [qw(d x)]);
	run_and_load($first, 'customers/1', $table);
	is(show($hbase->scan($table, raw => 1)),
		'1/d:name=Ada 1/d:phone=555-0101 1/x:note=new 2/d:name=Ben 2/d:phone=555-0102 2/x:note=new 3/d:name=Cy',
		'the first load has no markers');
	run_and_load($second, 'customers/2', $table);
	$hbase->check_ok($table, $node, q{VALUES ('2', 'd', 'name', 'Ben'), ('2', 'x', 'note', ''), ('3', 'd', 'name', 'Cy')});
};

subtest 'columns that come and go' => sub {
	my ($first, $second) = $page->section('Columns that come and go');
	my $table = 'recipe_products';
	my $rest = 'kettle/a:plugs=["C", "G"] kettle/a:watts=2000 kettle/d:name=Kettle';

	$hbase->create_table($table, [qw(a d other)]);
	run_and_load($first, 'products/1', $table);
	is(show($hbase->scan($table)), "kettle/a:color=red $rest", 'each key is a qualifier');
	$hbase->put($table, { key => 'kettle', family => 'other', value => 'kept', ts => 1 });
	run_and_load($second, 'products/2', $table);
	is(show($hbase->scan($table)), "$rest kettle/other:=kept", 'a key that has left is gone, but no other family');
};

subtest 'versions' => sub {
	my ($history, $withdrawal) = $page->section('Versions');
	my $table = 'recipe_rates';

	$hbase->create_table($table, { d => { versions => 100 } });
	run_and_load($history, 'rates/1', $table);
	is(show($hbase->scan($table, all_versions => 1)), 'EUR/d:rate=1.08 EUR/d:rate=10.9 EUR/d:rate=1.10', 'newest first');
	run_and_load($withdrawal, 'rates/2', $table);
	$hbase->check_ok($table, $node,
		q{VALUES ('EUR', 'd', 'rate', '1.08', 1709251200000), ('EUR', 'd', 'rate', '1.10', 1704067200000)});
};

subtest 'cells that expire' => sub {
	my $table = 'recipe_sessions';

	$hbase->create_table($table, ['d']);
	$hbase->put($table, { key => 'stale', family => 'd', qualifier => 'account', value => 'older', ts => 1 });
	run_and_load($page->section('Cells that expire'), 'sessions', $table);
	$hbase->check_ok($table, $node, q{VALUES ('fresh', 'd', 'account', '1'), ('remembered', 'd', 'account', '3')});
};

subtest 'a chat schema' => sub {
	my ($setup, $messages, $search) = $page->section('A chat schema');
	my @fields = qw(room thread sender sent edited subject body language client address pinned likes);
	my $text_fields = join ', ', map { "('$_', convert_to(${_}::text, 'UTF8'))" } @fields;

	$node->sql($setup . <<~'SQL');
		INSERT INTO messages
		SELECT i * 1000000007 * (1 - i % 2 * 2), 'room ' || i % 7, nullif(i % 5, 0), i % 200,
			timestamptz '2024-01-02 00:00+00' + i * interval '1.5 s', NULL, repeat('s', i::int % 3),
			format('Word%s and word%s and %s', i % 11, i % 13, chr(9731)), 'en', 'web', inet '10.0.0.0' + i,
			i % 2 = 0, i % 100, CASE WHEN i % 50 = 0 THEN sha256(int8send(i)) END,
			ARRAY(SELECT generate_series(i, i + i % 4 - 1))
		FROM generate_series(1::bigint, 2000) i
		SQL
	$hbase->create_table('recipe_messages', [ @fields, qw(attachment to) ]);
	is(run_and_load($messages, 'messages', 'recipe_messages'), 14, 'a file for each of 14 families');
	is(show($hbase->get('recipe_messages', pack('q>', 1), columns => [qw(likes: sent: to)])) =~ s/\0{7}\x01/1/gr,
		'1/likes:=2 1/sent:=2024-01-02 03:04:05+00 1/to:8= 1/to:9=', 'a binary key has text values');

	local $ENV{PGTZ} = 'UTC';
	$hbase->check_ok('recipe_messages', $node, <<~"SQL", sample => 5);
		SELECT int8send(id), f, '', v FROM messages, LATERAL (VALUES $text_fields, ('attachment', attachment)) c (f, v)
		WHERE v IS NOT NULL
		UNION ALL SELECT int8send(id), 'to', unnest(recipients)::text, '' FROM messages
		SQL

	$hbase->create_table('recipe_search', ['word']);
	run_and_load($search, 'message-search', 'recipe_search');
	$hbase->check_ok('recipe_search', $node, <<~'SQL');
		SELECT DISTINCT int8send(sender), 'word', convert_to(w || ':', 'UTF8') || int8send(id), ''
		FROM messages, regexp_split_to_table(lower(body), ' ') w
		SQL
};

subtest 'coming from Sqoop' => sub {
	$hbase->create_table('recipe_visits', ['d']);
	run_and_load(HFileTest::Page->new('docs/migrating.md')->section('Sqoop'), 'visits', 'recipe_visits');
	is(show($hbase->scan('recipe_visits', raw => 1)),
		'shop_7/d:seen=2024-01-02 03:04:00.0 shop_8/d:referrer=ad shop_8/d:seen=2024-01-02 03:04:05.12',
		'joined keys, no markers, and timestamps as Java prints them');
};

done_testing();
