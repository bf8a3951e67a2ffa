# The binary format, split points and escapes equal those of HBase's own classes.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node qw(literal seed);
use Math::BigInt;
use Test::More;

seed();
my $node = HFileTest::Node->create('main', conf => "timezone = 'Asia/Kathmandu'");
my $hbase = HFileTest::HBase->new;

sub between { return $_[0] + int rand($_[1] - $_[0] + 1); }
sub random_bytes { return join '', map { chr between(0, 255) } 1 .. $_[0]; }
sub random_digits { return join '', map { (0, 0, 0, 9, 9, 0 .. 9)[ rand 15 ] } 1 .. $_[0]; }
sub random_sign { return rand() < 0.5 ? '-' : ''; }
sub many { my ($make) = @_; return map { $make->() } 1 .. 2000; }
sub in_hex { return [ map { unpack 'H*', $_ } @_ ]; }

# Evaluates an expression of "v" for each string.
sub each_in_sql
{
	my ($expression, @strings) = @_;
	return map { $_->{result} } $node->rows("SELECT $expression AS result FROM jsonb_array_elements_text("
		  . literal([ map { "$_" } @strings ])
		  . ') WITH ORDINALITY AS given(v, n) ORDER BY n');
}

# Where encodings change length: each power of two below 2^bits, its neighbors, and their negatives.
sub near_powers
{
	my ($bits) = @_;
	my $limit = Math::BigInt->new(2)**$bits;
	my @numbers = map { ($_ - 1, $_, $_ + 1) } map { Math::BigInt->new(2)**$_ } 0 .. $bits;
	return grep { $_ >= -$limit && $_ < $limit } map { ($_, -$_) } @numbers;
}

sub random_integer
{
	my ($bits) = @_;
	return Math::BigInt->new(unpack 'q', random_bytes(8))->brsft(between(64 - $bits, 63));
}

sub random_float
{
	my ($most) = @_;
	return random_sign() . between(1, 9) . '.' . random_digits(between(1, 17)) . 'e' . between(-$most, $most);
}

sub random_decimal
{
	my $fraction = random_digits(between(0, 2**between(0, 7)));
	return random_sign() . random_digits(between(1, 2**between(0, 7))) . ($fraction eq '' ? '' : ".$fraction");
}

sub random_date { return sprintf '%04d-%02d-%02d', between(1, 9999), between(1, 12), between(1, 28); }

sub random_instant
{
	return sprintf '%sT%02d:%02d:%02d.%06dZ', random_date(), map { between(0, $_) } 23, 59, 59, 999_999;
}

# Java counts a year 0, and wants a sign before a year of five digits.
sub in_java
{
	my ($value) = @_;
	return sprintf '%05d%s', 1 - $1, $2 if $value =~ /^(\d+)(-.*) BC$/;
	return $value =~ /^\d{5,}-/ ? "+$value" : "$value";
}

my @floats = qw(0 -0 NaN Infinity -Infinity);
my @instants = (
	many(\&random_instant), '1969-12-31T23:59:59.999999Z', '1970-01-01T00:00:00Z', '1999-12-31T23:59:59.9995Z',
	'4714-11-24T00:00:00Z BC', '294276-12-31T23:59:59.999999Z');
my @types = (
	[ boolean => boolean => qw(true false) ],
	[ smallint => short => near_powers(15), many(sub { random_integer(16) }) ],
	[ integer => int => near_powers(31), many(sub { random_integer(32) }) ],
	[ bigint => long => near_powers(63), many(sub { random_integer(64) }) ],
	[ real => float => @floats, qw(1e-45 3.4028235e38), many(sub { random_float(37) }) ],
	[ float8 => double => @floats, qw(5e-324 1.7976931348623157e308), many(sub { random_float(307) }) ],
	[
		numeric => BigDecimal => qw(0 0.00 -0.0 1e-16383 0e-70),
		near_powers(200), (map { "${_}e-3" } near_powers(70)),
		many(\&random_decimal), '-' . '9' x 131_072 . '.' . '9' x 16_383
	],
	[ date => LocalDate => '1969-12-31', '4714-11-24 BC', '5874897-12-31', many(\&random_date) ],
	[ timestamp => Instant => @instants ],
	[ timestamptz => Instant => @instants ],
	[ text => String => '', 'a b', "\xC3\xA9\xE6\x97\xA5\xF0\x9F\x90\x98" ]);

foreach my $case (@types)
{
	my ($type, $java, @values) = @$case;
	my $theirs = in_hex(@{ $hbase->call('to_bytes', type => $java, values => [ map { in_java($_) } @values ]) });
	my @ours = each_in_sql("encode(hfile_encode(v::$type, 'binary'), 'hex')", @values);
	is_deeply(\@ours, $theirs, "$type is encoded as Bytes.toBytes encodes a $java");

	my $decoded = "hfile_decode(decode(v, 'hex'), NULL::$type, 'binary')";
	my $value = $java eq 'Instant' ? "date_trunc('milliseconds', v::$type)" : "v::$type";
	is_deeply(
		[ each_in_sql("${decoded}::text", @$theirs) ],
		[ each_in_sql("${value}::text", @values) ],
		"HBase's bytes decode to the same $type");
}

my %algorithms = (hex => 'HexStringSplit', decimal => 'DecimalStringSplit', uniform => 'UniformSplit');
my @regions = (2 .. 17, 256, 1000, 4096, map { between(2, 2000) } 1 .. 10);
foreach my $name (sort keys %algorithms)
{
	my @theirs = map { $hbase->call('split_points', algorithm => $algorithms{$name}, regions => $_) } @regions;
	my @ours = each_in_sql("ARRAY(SELECT encode(unnest(hfile_splits(v::int, '$name')), 'hex'))", @regions);
	is_deeply(\@ours, [ map { in_hex(@$_) } @theirs ], "$name splits are those of $algorithms{$name}");
}

my @keys = ('', '\x41', (map { chr } 0 .. 255), many(sub { random_bytes(between(1, 20)) }));
my $printed = $hbase->call('to_string_binary', keys => \@keys);
is_deeply([ each_in_sql("hfile_escape(decode(v, 'hex'))", @{ in_hex(@keys) }) ],
	$printed, 'hfile_escape prints as Bytes.toStringBinary does');
is_deeply([ each_in_sql("encode(hfile_unescape(v), 'hex')", @$printed) ],
	in_hex(@keys), 'hfile_unescape reads what Bytes.toStringBinary prints');

# An export stores those same bytes, here under salted keys in a table that RegionSplitter divided.
my @columns = qw(number amount ratio at flag label);
$node->sql(<<~'SQL');
	CREATE TABLE readings AS
	SELECT hfile_salt(hfile_key('binary', 'r', i)) AS key, -i::bigint AS number, i / 7.0 AS amount,
		sqrt(i) AS ratio, to_timestamp(i * 1000.5) AS at, i % 2 = 0 AS flag, ARRAY[to_timestamp(i)] AS label
	FROM generate_series(1, 500) AS i
	SQL
foreach my $format (qw(text binary))
{
	my $table = "values_$format";
	my $files = $node->sql(<<~"SQL");
		SELECT count(*) FROM hfile_export('$table', 'TABLE readings',
			jsonb_build_object('family', 'd', 'format', '$format', 'splits', hfile_splits(5, 'hex')))
		SQL
	my @cells = map { "SELECT key, 'd', '$_', hfile_encode($_, '$format') FROM readings" } @columns;

	is($files, 5, "$format: salted keys reach every region");
	$hbase->create_table($table, ['d'],
		splits => $hbase->call('split_points', algorithm => 'HexStringSplit', regions => 5));
	$hbase->load($table, $node->directory($table));
	$hbase->check_ok($table, $node, join(' UNION ALL ', @cells), as_loaded => 1);
}

done_testing();
