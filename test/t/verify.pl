# Each check that hfile_verify makes above a single file fires on an export damaged in just that way.
use strict;
use warnings FATAL => 'all';

use File::Basename qw(basename);
use HFileTest::Files qw(put_file copy_file edit_file edit_json flip_byte);
use HFileTest::Node qw(literal);
use Test::More;

my $node = HFileTest::Node->create('main');
my $query = q{SELECT 'k' || i, md5(i::text) AS "d:q" FROM generate_series(100, 399) i};
my $exports = 0;

# Compares all that is reported, as lines of "path in the folder@offset: problem", with the patterns.
sub finds
{
	my ($title, $name, $splits, @patterns) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	my $folder = $node->directory($name);
	my @found = map { ($_->{path} =~ s/^\Q$folder\E\/?//r) . '@' . ($_->{file_offset} // '') . ": $_->{problem}" }
	  $node->rows(sprintf 'SELECT * FROM hfile_verify(%s, %s)', literal($name), $splits ? literal($splits) : 'NULL');
	my $lines = join '', map { "$_.*\n" } @patterns;
	return like(join('', map { "$_\n" } @found), qr/\A$lines\z/, $title);
}

# Damages a fresh export of one file.  The code gets its folder and its file.
sub damaged
{
	my ($title, $damage, @patterns) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	my $name = 'export' . ++$exports;
	my ($file) = $node->export($name, $query, { timestamp => 5 });
	$damage->($node->directory($name), $file->{path});
	return finds($title, $name, undef, @patterns);
}

sub in_manifest
{
	my ($edit) = @_;
	return sub { edit_json("$_[0]/_manifest.json", $edit) };
}

my $file = qr{d/[0-9a-f]{32}};

damaged('a sound export', sub { });
damaged("what loaders leave behind",
	sub { put_file("$_[0]/$_", '{}') for qw(_loaded .load.lock .load.tmp _SUCCESS d/.0a.crc .hidden/x) });
damaged('a missing file', sub { unlink $_[1] }, qr/$file\@: The manifest lists the file, but it is missing/);
damaged('a link for a file', sub { rename $_[1], "$_[0]/.moved"; symlink "$_[0]/.moved", $_[1] },
	qr/$file\@: This is not a regular file/);
damaged('an unreadable file', sub { chmod 0, $_[1] }, qr/$file\@: The file cannot be opened: Permission denied/);
damaged('a truncated file', sub { truncate $_[1], 5000 },
	qr/$file\@: The file has 5000 bytes, but the manifest gives \d+/,
	qr/$file\@\d+: The file has no trailer: it is truncated/);
damaged('a changed block', sub { flip_byte($_[1], 100) },
	qr/$file\@: The file has the checksum/, qr/$file\@0: .*checksum/);
damaged("a change that only the manifest's checksum covers", sub { flip_byte($_[1], -100) },
	qr/$file\@: The file has the checksum [0-9a-f]{8}, but the manifest gives [0-9a-f]{8}/);
damaged('a stray file', sub { copy_file($_[1], "$_[0]/d/0a") }, qr{d/0a\@: The manifest does not list the file});
damaged('a stray family', sub { copy_file($_[1], "$_[0]/_tmp/0a") }, qr{_tmp/0a\@: The manifest does not list});
damaged('a file at the top', sub { copy_file($_[1], "$_[0]/0a") }, qr/0a\@: .* outside a family's folder/);
damaged('a link at the top', sub { symlink 'd', "$_[0]/e" }, qr/e\@: This is neither a regular file nor a folder/);
damaged('a folder in a family', sub { mkdir "$_[0]/d/more" }, qr{d/more\@: .* skips a folder inside});

for my $key (qw(rows min_ts max_ts))
{
	damaged("a wrong $key", in_manifest(sub { $_[0]{files}[0]{$key} = 7 }),
		qr/$file\@: The manifest gives 7 for "$key", but there should be (300|5)\./);
}
for my $key (qw(cells deletes))
{
	damaged("a wrong $key", in_manifest(sub { $_[0]{files}[0]{$key} = $_[0]{totals}{$key} = 7 }),
		qr/$file\@: The manifest gives 7 for "$key", but there should be (300|0)\./);
}
for my $key (qw(first_key last_key))
{
	damaged("a wrong $key", in_manifest(sub { $_[0]{files}[0]{$key} = unpack 'H*', 'k200' }),
		qr/$file\@: The manifest gives "k200" for "$key", but there should be "k(100|399)"/);
}
for my $key (qw(files cells deletes bytes))
{
	damaged("a wrong total of $key", in_manifest(sub { $_[0]{totals}{$key} = 7 }),
		qr/_manifest.json\@: .*(gives 7 for "totals.$key"|damaged)/);
}
damaged('a damaged manifest', sub { truncate "$_[0]/_manifest.json", 50 },
	qr/_manifest.json\@: The manifest is damaged\. \w/);
damaged('files are checked without their manifest', sub { truncate $_, 50 for "$_[0]/_manifest.json", $_[1] },
	qr/_manifest.json\@: The manifest is damaged/, qr/$file\@0: The file has no trailer/);

# A run's state.
for my $case ([ 'sound', sub { } ],
	[ 'missing', sub { unlink $_[0] }, qr{\.state/\w+\@: .* missing} ],
	[ 'changed', sub { flip_byte($_[0], 100) }, qr{\.state/\w+\@: The file has the checksum}, qr{\.state/\w+\@0: } ])
{
	my ($name, $damage, @patterns) = @$case;
	$node->sql("SELECT hfile_sync('$name', " . literal($query) . ')');
	$damage->(glob $node->directory($name, '000001/.state/*'));
	finds("a $name state", "$name/000001", undef, @patterns);
}

# Folders with no manifest, such as another tool writes.
my ($sound) = map { $_->{path} } $node->export('sound-file', $query, { timestamp => 5 });
for my $case (
	[ 'd/0a' ], [ 'd/part-00000.hfile' ], [ 'd/0a_SeqId_4_' ], [ 'd/t=0a' ], [ '0a' ],
	[ 'd/0001.hfile', qr/looks like a reference/ ],
	[ 'd/0a_SeqId_4_.0b', qr/looks like a reference/ ],
	[ 'd/t=0a-0b.0c', qr/looks like a reference/ ],
	[ 'd/ns=t=0a-0b_del', qr/looks like a link/ ],
	[ 'other/0a', qr/family "d".*"other"|"other".*family "d"/ ])
{
	my ($path, @patterns) = @$case;
	my $name = 'folder' . ++$exports;
	copy_file($sound, $node->directory($name, $path));
	finds("a file at $path", $name, undef, map { qr/\Q$path\E\@\d*: .*$_/ } @patterns);
}
copy_file($sound, $node->directory('names', $_)) for qw(a:b/0a d/.0b d/0a d/_0c recovered.edits/1);
finds('names that the loader treats otherwise', 'names', undef,
	qr/a:b\@: HBase's loader skips the folder/, qr{d/\.0b\@: The file is hidden}, qr{d/_0c\@: .* starts with "_"});
mkdir $node->directory('bare');
finds('a folder with nothing to load', 'bare', undef, qr/\@: The folder has no file to load/);

# Timestamps that look like seconds are the exporter's choice, but suspect in a stranger's file.
my ($seconds) = $node->export('seconds', $query, { timestamp => 1704164645, check_timestamps => 'false' });
finds('timestamps that the export allowed', 'seconds', undef);
copy_file($seconds->{path}, $node->directory('seconds-copy/d/0a'));
finds('the same with no manifest', 'seconds-copy', undef, qr{d/0a\@0: .*seconds});

# Regions.
$node->export('split', $query, { splits => [ 'k200', 'k300' ] });
finds('the splits that it was written for', 'split', '{k200,k300}');
finds('splits around its rows', 'split', '{a,k1,k200,k299a,z}');
finds('a split at the last row of a file', 'split', '{k200,k299}',
	qr/$file\@: The file crosses the split key "k299".* starts in: 1, up to "k299"/);
finds('two splits inside a file', 'split', '{k120,k150}', qr/$file\@: .* "k120".* starts in: 80, up to "k199"/);

my @keys = map { "k$_" } 101 .. 132;
$node->export('33-regions', $query, { splits => \@keys });
finds('33 files in as many regions', '33-regions', undef);
finds('33 files in one region', '33-regions', '{}', qr/$file\@: The family has 33 files in region 0, .*perRegion\.perFamily/);
finds('32 files in a region', '33-regions', '{k101}');
$node->export('crossing', $query, { splits => [ map { "k$_" } 110 .. 141 ] });
finds('a crossing file is the 33rd', 'crossing', '{k105}',
	qr/$file\@: The file crosses the split key "k105"/, qr/$file\@: The family has 33 files in region 1/);
$node->messages($node->export_sql('rolled', q{SELECT i, repeat('x', 2000) AS "d:q" FROM generate_series(1, 80) i},
	{ max_file_size => 1024, blocksize => 1024, compression => 'none' }));
finds("too many files for the export's own regions", 'rolled', undef, qr/$file\@: The family has \d\d files in region 0/);

# Overlapping files are fine until they hold the same cell.
for my $part ([ '0a', 'i % 2 = 0', 5 ], [ '0b', 'i % 2 = 1', 5 ], [ '0c', 'i < 200', 6 ], [ '0d', 'i IN (301, 305)', 5 ])
{
	my ($leaf, $condition, $timestamp) = @$part;
	finds('overlapping files with cells of their own', 'overlap', undef) if $leaf eq '0d';
	my ($written) = $node->export("part-$leaf", "$query WHERE $condition", { timestamp => $timestamp });
	copy_file($written->{path}, $node->directory('overlap/d', $leaf));
}
finds('overlapping files with the same cells', 'overlap', undef,
	qr{d/0d\@: The cell "k301/d:q\@5" is also in file "d/0b".* repeats: 2\.});

# One part of an export, and the limit on problems.
my @files = $node->export('parts', q{SELECT i, repeat('x', 1100) AS "a:q", 1 AS "b:q" FROM generate_series(1, 200) i},
	{ compression => 'none', blocksize => 1024 });
edit_file($files[0]{path}, sub { s/xxxx/xxxy/g });
is($node->sql(q{SELECT count(*) FROM hfile_verify('parts')}), 100, 'at most 100 problems a file');
finds('the sound family of a damaged export', 'parts/b', undef);
is($node->sql("SELECT count(*) FROM hfile_verify('parts/a/" . basename($files[0]{path}) . "')"), 100, 'one file by name');

done_testing();
