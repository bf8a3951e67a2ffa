# hfile-load on plain exports: what it loads, and what it refuses before it changes anything.
use strict;
use warnings FATAL => 'all';

use Digest::MD5 qw(md5_hex);
use File::Find;
use HFileTest::HBase;
use HFileTest::Loader;
use HFileTest::Node;
use JSON::XS;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $loader = HFileTest::Loader->new($hbase);

$node->sql(q{CREATE TABLE t AS
	SELECT to_char(i, 'FM0000') k, md5(i::text) a, md5((-i)::text) b FROM generate_series(1, 2000) i});
my $query = q{SELECT k, a AS "d:a", b AS "x:b" FROM t};
my $cells = q{SELECT k, 'd', 'a', a FROM t UNION ALL SELECT k, 'x', 'b', b FROM t};

$node->export('plain', $query);
my $plain = $node->directory('plain');

# Every file under a folder with its checksum, apart from those that the loader keeps for itself.
sub contents
{
	my %sums;
	find(sub { $sums{$File::Find::name} = md5_hex(slurp_file($_)) if -f && !/^(_loaded|\.load\.lock)$/ },
		$_[0]);
	return \%sums;
}

sub rewrite
{
	my ($path, $edit) = @_;
	local $_ = slurp_file($path);
	$edit->();
	unlink $path;
	append_to_file($path, $_);
	return;
}

sub edit_manifest
{
	my ($folder, $edit) = @_;
	return rewrite("$folder/_manifest.json",
		sub { my $manifest = decode_json($_); $edit->($manifest); $_ = encode_json($manifest) });
}

subtest 'one export' => sub {
	my $before = contents($plain);

	$hbase->create_table('load_plain', [qw(d x)]);
	$loader->run_ok([ '--dry-run', $plain, 'load_plain' ],
		qr/\Aload_plain: would load the export \(2 files, \d+ bytes\)\n\z/, 'a dry run says what it would do');
	is_deeply([ $hbase->scan('load_plain'), glob "$plain/{_l,.l}*" ], [], 'and changes nothing');

	$loader->run_ok([ $plain, 'load_plain' ],
		qr/\Aload_plain: loaded the export \(2 files, \d+ bytes\) in [\d.]+ s\n\z/, 'it loads');
	$hbase->check_ok('load_plain', $node, $cells, as_loaded => 1);
	is_deeply(contents($plain), $before, 'the export is unchanged');
	is_deeply([ $loader->staged ], [], 'no staged copy is left');

	$hbase->delete_rows('load_plain', '0001');
	$hbase->compact('load_plain');
	$loader->run_ok([ $plain, 'load_plain' ], qr/\Aload_plain: up to date\n\z/, 'it is loaded only once');
	is_deeply([ $hbase->get('load_plain', '0001') ], [], 'so a deleted row stays away');

	$hbase->truncate_table('load_plain');
	$loader->run_ok([ $plain, 'load_plain' ], qr/loaded the export/, 'but a truncated table gets it again');
	$hbase->check_ok('load_plain', $node, $cells, as_loaded => 1);

	$node->export('nothing', "$query WHERE false");
	$loader->run_ok([ $node->directory('nothing'), 'load_plain' ], qr/loaded the export \(0 files/,
		'an empty export is only marked');
};

subtest 'regions have split since the export' => sub {
	my $before = contents($plain);
	my %families = map {
		$_->[0] =>
		  { bloomfilter => 'rowprefix_fixed_length', 'RowPrefixBloomFilter.prefix_length' => $_->[1] }
	} [ d => 2 ], [ x => 3 ];

	$hbase->create_table('load_cut', \%families, splits => [qw(0500 1000 1500)]);
	$loader->run_ok([ $plain, 'load_cut' ], qr/, 2 cut at region boundaries$/,
		'files are cut, even for ROWPREFIX families of different lengths');
	$hbase->check_ok('load_cut', $node, $cells, as_loaded => 1);
	is_deeply(contents($plain), $before, 'the export is unchanged');
	is_deeply([ $loader->staged ], [], 'no piece is left');
};

subtest 'more than 32 files for a region' => sub {
	my @files = $node->export('many', 'SELECT k, a AS "d:a" FROM t',
		{ splits => [ map { sprintf '%04d', 50 * $_ } 1 .. 39 ] });

	$hbase->create_table('load_many', ['d']);
	$loader->run_ok([ $node->directory('many'), 'load_many' ], qr/\(40 files/, 'it loads');
	is(($hbase->regions('load_many'))[0]{files}{d}, 40, 'the region has them all');
	$hbase->check_ok('load_many', $node, q{SELECT k, 'd', 'a', a FROM t}, as_loaded => 1);
};

subtest 'split keys' => sub {
	my @keys = (' a', '"b"', '[c,d;e]', 'f\\x41', "g\n", "\x80\xff");

	$hbase->create_table('load_splits', ['d'], splits => \@keys);
	my $printed = $loader->run('--splits', 'load_splits')->{out};
	is( $node->sql("SELECT encode(unnest(hfile_splits(\$\$$printed\$\$)), 'hex')"),
		join("\n", map { unpack 'H*' } @keys), 'hfile_splits() reads them back');
	$loader->run_ok([ '--splits', 'load_plain' ], qr/\A\z/, 'one region has none');
	$loader->fails_ok([ '--splits', 'load_absent' ], qr/does not exist/, 'a missing table is an error');
};

$hbase->create_table('load_refused', [qw(d x)]);

subtest 'damaged exports' => sub {
	my $outside = PostgreSQL::Test::Utils::tempdir;
	my $path = sub { my $new = shift; sub { edit_manifest($_[0], sub { $_[0]{files}[1]{path} = $new }) } };
	my $bad_path = qr/"path" is missing or not valid/;
	my $name = '0' x 32;

	# Each is given the folder and its last file.
	my @cases = (
		[ 'truncated file', qr/has \d+ bytes, but the manifest says/, sub { rewrite($_[1], sub { chop }) } ],
		[ 'altered file', qr/its checksum is [0-9a-f]{8}, but/,
			sub { rewrite($_[1], sub { substr($_, 100, 1) ^= "\1" }) } ],
		[ 'missing file', qr{/x/[0-9a-f]{32}" does not exist}, sub { unlink $_[1] } ],
		[ 'linked file', qr/behind a link/,
			sub { rename $_[1], "$outside/file"; symlink "$outside/file", $_[1] } ],
		[ 'linked family', qr/behind a link/,
			sub { rename "$_[0]/x", "$outside/x"; symlink "$outside/x", "$_[0]/x" } ],
		[ 'path that climbs', $bad_path, $path->("x/../../x/$name") ],
		[ 'absolute path', $bad_path, $path->("/x/$name") ],
		[ 'path in another family', $bad_path, $path->("d/$name") ],
		[ 'file left out', qr/"files" is missing or not valid/,
			sub { edit_manifest($_[0], sub { pop @{ $_[0]{files} } }) } ],
		[ 'truncated manifest', qr/not a JSON object/,
			sub { rewrite("$_[0]/_manifest.json", sub { $_ = substr $_, 0, 99 }) } ],
		[ 'newer format', qr/has format version 2/,
			sub { edit_manifest($_[0], sub { $_[0]{format_version} = 2 }) } ],
		[ 'no manifest', qr/neither an export nor a series/, sub { unlink "$_[0]/_manifest.json" } ],
		[ 'damaged ledger', qr/_loaded" is damaged.*Restore an older copy/s,
			sub { append_to_file("$_[0]/_loaded", '{"format_version": 1}') } ],
		# Root may write anywhere, but the tests never run as root.
		[ 'read-only folder', qr/cannot write ".*_loaded".*file_mode/s, sub { chmod 0550, $_[0] } ]);

	while (my ($i, $case) = each @cases)
	{
		my ($what, $error, $damage) = @$case;
		my $folder = $node->directory("damaged$i");

		$node->export("damaged$i", $query);
		$damage->($folder, glob "$folder/x/*");
		$loader->fails_ok([ $folder, 'load_refused' ], $error, $what);
		$loader->fails_ok([ '--dry-run', $folder, 'load_refused' ], $error, "$what, in a dry run");
		ok(!-e "$folder/_loaded", 'no ledger is begun') unless $what =~ /ledger/;
		chmod 0750, $folder;
	}
};

subtest "a file that HBase's own loader skips without an error" => sub {
	my $folder = $node->directory('skipped');

	$node->export('skipped', $query);
	my ($file) = glob "$folder/x/*";
	unlink $file;
	$hbase->call('plain_file', path => $file, cells => [], compression => 'gz');
	edit_manifest($folder, sub { $_[0]{files}[1]{bytes} = -s $file });
	my ($checksum) = $loader->run('--dry-run', $folder, 'load_refused')->{err} =~ /its checksum is (\w+)/;
	edit_manifest($folder, sub { $_[0]{files}[1]{crc32c} = $checksum });

	$hbase->create_table('load_skipped', [qw(d x)]);
	$loader->fails_ok([ $folder, 'load_skipped' ], qr/did not take every file/, 'it is a failure');
	$loader->run_ok([ '--dry-run', $folder, 'load_skipped' ], qr/would load/, 'and the export stays pending');
};

subtest 'a cluster that does not fit' => sub {
	$loader->fails_ok([ $plain, 'load_absent' ], qr/table "load_absent" does not exist/, 'missing table');

	$node->export('family', q{SELECT k, a AS "d:a", b AS "y:b" FROM t});
	$loader->fails_ok([ $node->directory('family'), 'load_refused' ],
		qr/has no family "y".*The table has: "d", "x"/s, 'missing family');

	$loader->fails_ok([ '-D', 'hbase.fs.tmp.dir=/hbase/hbase.id/tmp', $plain, 'load_refused' ],
		qr/could not create a staging folder.*-D hbase.fs.tmp.dir=/s, 'unusable staging folder');
};

subtest 'codecs' => sub {
	my %readable = map { $_ => 1 } $hbase->codecs;

	for my $case ([qw(none)], [qw(snappy)], [qw(lz4)], [qw(zstd hadoop hbase)], [qw(zstd hbase hadoop)])
	{
		my ($codec, $framing, $other) = @$case;
		my $name = join '_', 'load', $codec, $framing // ();
		my $folder = $node->directory($name);

		$node->export($name, $query, { compression => $codec, zstd_codec => $framing // 'hadoop' });
		if (!$readable{$codec})
		{
			$loader->fails_ok([ $folder, 'load_refused' ],
				qr/cannot read $codec files.*\{"compression": "gz"\}/s, "$name is refused");
			next;
		}
		if ($framing)
		{
			$hbase->use_zstd($other);
			$loader->fails_ok([ $folder, 'load_refused' ], qr/\{"zstd_codec": "$other"\}/,
				"$name is refused by a cluster with the other framing");
			$hbase->use_zstd($framing);
		}
		$hbase->create_table($name, [qw(d x)]);
		$loader->run_ok([ $folder, $name ], qr/loaded the export/, "$name loads");
		$hbase->check_ok($name, $node, $cells, as_loaded => 1, sample => 50);
	}
};

is_deeply([ $hbase->scan('load_refused', raw => 1) ], [], 'no refused load gave HBase a cell');
is_deeply([ $loader->staged ], [], 'or left a staged copy');

done_testing();
