# The harness itself: its commands work, and its checks can fail.
use strict;
use warnings FATAL => 'all';

use HFileTest::HBase;
use HFileTest::Node;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;

my @cells = map { { key => $_, family => 'f', qualifier => 'q', value => "value $_", ts => 5 } }
  'a' .. 'z';
my $source = q{SELECT chr(i) k, 'f' f, 'q' q, 'value ' || chr(i) v, 5 ts
	FROM generate_series(97, 122) i};

sub edit_file
{
	my ($path, $edit) = @_;
	my $bytes = $edit->(slurp_file($path));
	unlink $path;
	append_to_file($path, $bytes);
	return;
}

# Returns a new folder with those cells in f/file, after passing the file's bytes through $edit.
sub folder
{
	my ($compression, $edit) = @_;
	my $folder = PostgreSQL::Test::Utils::tempdir;
	my $path = "$folder/f/file";

	$hbase->call('plain_file', path => $path, cells => \@cells, compression => $compression);
	edit_file($path, $edit) if $edit;
	return $folder;
}

sub problem
{
	my ($table, $query) = @_;
	return $hbase->check($table, $node, $query, as_loaded => 1)->{problem};
}

sub values_of
{
	return join ' ', map { "$_->{kind}\@$_->{ts}=$_->{value}" } @_;
}

my $plain = folder('none');
$hbase->create_table('harness', ['f']);
is($hbase->load('harness', $plain), 1, 'the loader takes a file');

my %wrong_sources = (
	'value' => "SELECT k, f, q, replace(v, 'e m', 'e M') FROM ($source) s",
	'qualifier' => "SELECT k, f, 'Q', v FROM ($source) s",
	'timestamp' => "SELECT k, f, q, v, 6 FROM ($source) s",
	'extra first row' => "SELECT * FROM ($source) s WHERE k <> 'a'",
	'extra last row' => "SELECT * FROM ($source) s WHERE k <> 'z'",
	'missing row' => "$source UNION ALL SELECT 'zz', 'f', 'q', '', 5",
	'missing cell' => "$source UNION ALL SELECT 'm', 'f', 'r', '', 5");
like(problem('harness', $wrong_sources{$_}), qr/scan expected .* but found/, "the check sees: $_")
  for sort keys %wrong_sources;

is_deeply($hbase->check('harness', $node, $source), { rows => 26, cells => 26 }, 'and passes');
is_deeply(
	[ $hbase->regions('harness') ],
	[ map { { start => $_, files => { f => 1 } } } '', 'n' ],
	'having split the table in the middle');

# The middle of five rows is a split key that HBase 2.6 cannot scan backward from; see SplitKey.
$hbase->create_table('harness_five', ['f']);
$hbase->put('harness_five', @cells[ 0 .. 4 ]);
$hbase->check_ok('harness_five', $node, "$source LIMIT 5");

ok(!eval { $hbase->load('harness', $plain) }, 'a file that the loader splits is an error');
like($@, qr/given \[f\/file\] but took \[.*bottom/, 'that names the halves');

$hbase->create_table('harness_damage', ['f']);
my $cut = folder('none');
append_to_file("$cut/f/cut", substr slurp_file("$cut/f/file"), 0, -100);
ok(!eval { $hbase->load('harness_damage', $cut) }, 'a file that the loader skips is an error');
like($@, qr{given \[f/cut, f/file\] but took \[f/file\]}, 'that names it');

$hbase->truncate_table('harness_damage');
$hbase->load('harness_damage', folder('none', sub { $_[0] =~ s/value m/value M/r }));
like(
	problem('harness_damage', $wrong_sources{value}),
	qr/checksum verification failed/,
	'the check sees a bad checksum, though every cell is as expected');

# An emptied bloom filter hides rows from gets alone.
$node->export('no_bloom', qq{SELECT k, v AS "f:q" FROM ($source) s},
	{ compression => 'none', timestamp => 5 });
my ($file) = glob $node->directory(qw(no_bloom f *));
edit_file($file, sub { $_[0] =~ s/(BLMFBLK2.{25}).{16}/$1 . "\0" x 16/ser });
$hbase->truncate_table('harness_damage');
$hbase->load('harness_damage', $node->directory('no_bloom'));
like(problem('harness_damage', $source), qr/get expected .* but found nothing/,
	'the check sees a wrong bloom filter');
$hbase->drop_table('harness_damage');

$hbase->create_table('harness_writes', { f => { versions => 5 } }, splits => ["\x80"]);
my %cell = (key => "\xff\0", family => 'f', qualifier => '');
$hbase->put('harness_writes', map { { %cell, ts => $_, value => chr 252 + $_ } } 1 .. 3);
$hbase->put('harness_writes', { %cell, ts => 1, kind => 'delete_version' });
my @reads = (
	[ [], "put\@3=\xff" ],
	[ [ all_versions => 1 ], "put\@3=\xff put\@2=\xfe" ],
	[ [ min_ts => 2, max_ts => 3 ], "put\@2=\xfe" ],
	[ [ raw => 1, max_ts => 2 ], "delete_version\@1= put\@1=\xfd" ],
	[ [ columns => ['f:'] ], "put\@3=\xff" ],
	[ [ columns => ['f:other'] ], '' ]);
foreach my $read (@reads)
{
	my ($options, $expected) = @$read;
	my $name = $options->[0] // 'no option';
	is(values_of($hbase->scan('harness_writes', @$options)), $expected, "scan with $name");
	is(values_of($hbase->get('harness_writes', "\xff\0", @$options)), $expected, "get with $name");
}
$hbase->delete_rows('harness_writes', "\xff\0");
$hbase->compact('harness_writes');
is(values_of($hbase->scan('harness_writes', raw => 1)), '', 'a compaction drops a deleted row');

foreach my $codec (grep { $_ ne 'none' } $hbase->codecs)
{
	my $other_framing;
	foreach my $framing ($codec eq 'zstd' ? qw(hadoop hbase) : '')
	{
		my $table = "harness_$codec$framing";
		$hbase->use_zstd($framing) if $framing;
		$hbase->create_table($table, { f => { compression => $codec } });
		ok(!eval { $hbase->load($table, $other_framing) }, 'the zstd framings differ')
		  if $other_framing;
		$hbase->load($table, $other_framing = folder($codec));
		$hbase->check_ok($table, $node, $source);
	}
}

command_like([ $hbase->launcher, 'org.apache.hadoop.fs.FsShell', '-ls', '/hbase/data/default' ],
	qr/harness_writes/, 'the launcher runs a class against the cluster');

done_testing();
