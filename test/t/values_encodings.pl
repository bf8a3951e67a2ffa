# Text reaches HBase as UTF-8 whatever the database's encoding and the session's locale.
use strict;
use warnings FATAL => 'all';

use Digest::MD5 qw(md5_hex);
use HFileTest::Node qw(literal);
use PostgreSQL::Test::Utils;
use Test::More;

# A locale that prints money differently; the machine may have none installed.
local $ENV{LOCPATH} = PostgreSQL::Test::Utils::tempdir();
system_or_bail('localedef', '-i', 'de_DE', '-f', 'UTF-8', "$ENV{LOCPATH}/de_DE.UTF-8");

my $node = HFileTest::Node->create('main');
local $ENV{PGCLIENTENCODING} = 'UTF8';

# Each encoding's word, as UTF-8 bytes.
my %words = (
	UTF8 => "\xC3\xA9\xE6\x97\xA5\xF0\x9F\x90\x98",
	LATIN1 => "caf\xC3\xA9",
	SQL_ASCII => "caf\xC3\xA9",
	EUC_JP => "\xE6\x97\xA5\xE6\x9C\xAC");

sub bytes_of
{
	my ($database, $expression) = @_;
	return pack 'H*', $node->safe_psql($database, "SELECT encode($expression, 'hex')");
}

sub error_of
{
	my ($database, $query) = @_;
	return ($node->psql($database, $query))[2];
}

sub check_helpers
{
	my ($database, $word) = @_;
	my %texts = (
		"'$word'" => $word,
		"text '$word'" => $word,
		"varchar '$word'" => $word,
		"'$word'::char(20)" => $word,
		"name '$word'" => $word,
		"xml '<a>$word</a>'" => "<a>$word</a>",
		"json '\"$word\"'" => "\"$word\"",
		"jsonb '\"$word\"'" => "\"$word\"",
		"word '$word'" => $word,
		"ARRAY['$word']" => "{$word}",
		"ROW(1, '$word'::text)" => "(1,$word)",
		"repeat('$word', 5000)" => $word x 5000);
	my @values = sort keys %texts;

	# The client's encoding must not matter either.
	my $rows = join ', ', map { "(hfile_encode($_))" } @values;
	my @encoded = split /\n/, $node->safe_psql($database, <<~"SQL");
		PREPARE encoded AS SELECT encode(column1, 'hex') FROM (VALUES $rows) v;
		SET client_encoding = '$database';
		EXECUTE encoded;
		SQL
	is_deeply([ map { pack 'H*', $_ } @encoded ], [ @texts{@values} ], "$database: every kind of text is UTF-8");

	is(bytes_of($database, "hfile_key('binary', '$word', '\\xe9'::bytea, word '$word')"),
		"$word\xE9$word", "$database: a key's text is converted and its bytes are not");
	is(bytes_of($database, "hfile_salt('$word', 4)"), substr(md5_hex($word), 0, 4) . $word,
		"$database: the salt is that of the UTF-8 key");
	is(bytes_of($database, "hfile_unescape('$word\\xE9')"), "$word\xE9", "$database: hfile_unescape gives UTF-8");
	is($node->safe_psql($database, "SELECT hfile_decode('\\x" . unpack('H*', $word) . "', NULL::word)"),
		$word, "$database: hfile_decode reads UTF-8");
	like(error_of($database, "SELECT hfile_splits('$word')"), qr/not printable ASCII/,
		"$database: a split key that HBase would read otherwise is refused");
	return;
}

# With no compression or encoding, a cell lies in the file just as it is laid out here.
sub check_export
{
	my ($database, $word) = @_;
	my $timestamp = 1_700_000_000_000;
	my %options = (family => "o$word", timestamp => $timestamp, compression => 'none', data_block_encoding => 'none');
	my $query = qq{SELECT 'k$word', 'v$word' AS "q$word", word '$word' AS "c$word:r$word",
		jsonb_build_object('j$word', 's$word') AS "d$word:*"};
	my $cells = "SELECT text 'k$word', text 'a$word', text 't$word', text 'w$word'";

	$node->safe_psql($database, $node->export_sql("rows-$database", $query, \%options));
	delete $options{family};
	$node->safe_psql($database, $node->aggregate_sql("cells-$database", $cells, \%options));

	foreach my $cell ([qw(rows o q v)], [ qw(rows c r), '' ], [qw(rows d j s)], [qw(cells a t w)])
	{
		my ($export, @prefixes) = @$cell;
		my ($family, $qualifier, $value) = map { "$_$word" } @prefixes;
		my $stored = pack 'n/a* C/a* a* q> C a*', "k$word", $family, $qualifier, $timestamp, 4, $value;
		my $folder = $node->directory("$export-$database", $family);
		my @files = grep { !/^\./ } slurp_dir($folder);

		like(slurp_file("$folder/$files[0]"), qr/\Q$stored\E/,
			"$database: key, family, qualifier and value are UTF-8 in $export/$prefixes[0]");
	}
	return;
}

foreach my $database (sort keys %words)
{
	my $word = $words{$database};

	$node->sql(qq{CREATE DATABASE "$database" TEMPLATE template0 ENCODING '$database' LOCALE 'C'});
	$node->safe_psql($database, "CREATE EXTENSION hfile_export; CREATE TYPE word AS ENUM ('$word')");
	check_helpers($database, $word);
	check_export($database, $word);
}

like(error_of('SQL_ASCII', q{SELECT hfile_encode(E'caf\xe9')}), qr/invalid byte sequence for encoding "UTF8"/,
	'text of unknown encoding must be UTF-8 already');
like(error_of('LATIN1', q{SELECT hfile_decode('\xe697a5', NULL::text)}), qr/has no equivalent in encoding "LATIN1"/,
	'a character that the database cannot hold is an error');

is( $node->sql(<<~"SQL"), "-\$1,234.50|{\"\$1,234.50\"}|1234.50|1.234,50 \xE2\x82\xAC", 'money ignores lc_monetary');
	SET lc_monetary = 'de_DE.UTF-8';
	SELECT hfile_escape(hfile_encode((-v)::money)), hfile_escape(hfile_encode(ARRAY[v::money])),
		hfile_decode('\$1,234.50', NULL::money)::numeric, v::money FROM (VALUES (1234.5)) AS s(v)
	SQL

done_testing();
