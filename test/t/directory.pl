# The directory itself: the setting, links, modes, loaders' locks, and files that others change.
use strict;
use warnings FATAL => 'all';

use File::Path qw(make_path remove_tree);
use HFileTest::Node qw(literal);
use HFileTest::Store;
use POSIX qw(mkfifo);
use Test::More;

my $node = HFileTest::Store->create('main');
my $session = $node->session;
my $outside = $node->basedir . '/outside';
make_path("$outside/readonly");
chmod 0500, "$outside/readonly";
symlink $node->data_dir, "$outside/data" or die $!;

foreach my $case (
	[ '', qr/55000: hfile_export.directory is not set\nHINT/ ],
	[ 'exports', qr/must be an absolute path/ ],
	[ "$outside/missing", qr/could not open hfile_export.directory.*\nHINT:  Create it/ ],
	[ "$outside/readonly", qr/Permission denied\nHINT:  The server's operating system user/ ],
	map { [ $_, qr/inside or above the data directory/ ] } $node->data_dir, "$outside/data/base", $node->basedir)
{
	like($node->messages('SET hfile_export.directory = ' . literal($case->[0]) . ';' . $node->put_sql('x', 1)),
		$case->[1], "refused as the directory: '" . ($case->[0] =~ s/.*\///r) . "'");
}
remove_tree("$outside/readonly", "$outside/data");

# A second directory, reached through a link, holds an export that no link in the first may reach.
my $elsewhere = $node->basedir . '/elsewhere';
symlink $outside, $elsewhere or die $!;
$node->sql('BEGIN;' . $node->put_sql('here', 1) . 'SET hfile_export.directory = ' . literal("$elsewhere/") . ';'
	  . $node->put_sql('victim', 1) . 'COMMIT;');
ok(-f "$outside/victim/_manifest.json" && $node->version('here') eq '1', 'one transaction writes two directories');
my @outside = $node->tree($outside);

symlink $outside, $node->directory('door') or die $!;
symlink "$outside/victim", $node->directory('alias') or die $!;
mkfifo $node->directory('pipe'), 0600 or die $!;
like($node->messages($_), qr/"door" is a file or a link, not a folder/, 'no way through a link: ' . substr $_, 7, 30)
  for $node->put_sql('door/new', 1), $node->put_sql('door/victim', 2, overwrite => \1),
  $node->sync_sql('door/s', 1), "SELECT hfile_remove('door/victim')";
foreach my $name (qw(alias pipe))
{
	like($node->messages($node->put_sql($name, 2, overwrite => \1)), qr/is not an export/, "$name is not overwritten");
	like($node->messages("SELECT hfile_remove('$name')"), qr/is not an export or a series/, "$name is not removed");
}
like($node->messages("SELECT * FROM hfile_scan('$_')"), qr/does not exist|not a regular file|invalid name/, "$_ is not read")
  for qw(door/victim door/victim/f alias pipe ../outside/victim .staging/clock), "$outside/victim";
is($node->sql('SELECT name FROM hfile_list()'), 'here', 'links are not listed');

$session->query_safe('BEGIN;' . $node->put_sql('late/x', 1));
symlink $outside, $node->directory('late') or die $!;
like($node->session_messages($session, 'COMMIT;'), qr/"late" is a file or a link/, 'a link that appears before the commit');

my $manifest = $node->manifest('here');
my $file = $node->directory('here', $manifest->{files}[0]{path});
unlink $file and symlink((glob "$outside/victim/f/*")[0], $file) or die $!;
like($node->messages("SELECT * FROM hfile_scan('here')"), qr/is not a regular file/, 'nor is a link that a manifest lists');
$manifest->{files}[0]{path} = '../../outside/victim/_manifest.json';
$node->write_file('here/_manifest.json', $manifest);
symlink $outside, $node->directory('here/f/link') or die $!;
is($node->sql('SELECT state, problem FROM hfile_list()'), 'damaged|Key "path" is missing or has an invalid value.',
	'a manifest cannot name a file outside its export');
$node->sql("SELECT hfile_remove('here')");
is($node->version('here'), 'absent', 'a removal deletes links, not what they lead to');

foreach my $family ('.x', 'a:b', 'a/b', '..', '../../../../outside', '', '.state', '_manifest.json', '_series.json', '_loaded')
{
	like($node->messages($node->aggregate_sql('family', "SELECT 'k', " . literal($family) . ", 'q', 'v'")),
		qr/ERROR: .*family/, "family '$family' is refused");
}
$node->aggregate('family', "VALUES ('k', '#id', 'q', 'v'), ('k', 'CF', 'q', 'v')");
is($node->names('family'), '#id CF _manifest.json', 'other families become folders as they are');
is_deeply([ $node->tree($outside) ], \@outside, 'nothing outside the directory has changed');

# Modes, each of a folder above a series, the series, its marker, a run, its manifest, a family and a file.
foreach my $case (
	[ default => '750 750 640 750 640 750 640' ], [ '0600' => '700 700 600 700 600 700 600' ],
	[ '0660' => '750 1770 640 1770 640 770 660' ], [ '0644' => '755 755 644 755 644 755 644' ])
{
	my ($mode, $expected) = @$case;
	$node->sql(($mode eq 'default' ? '' : "SET hfile_export.file_mode = '$mode';") . $node->sync_sql("$mode/s", 1));
	is(join(' ', map { sprintf '%o', (stat $node->directory($mode, $_))[2] & 07777 } '', grep { !/state/ } qw(s s/_series.json s/000001 s/000001/_manifest.json s/000001/f),
		's/000001/' . $node->manifest("$mode/s/000001")->{files}[0]{path}), $expected, "file_mode $mode");
}
is(sprintf('%o', (stat $node->directory('.staging'))[2] & 07777), '700', 'staging is private');

my $grouped = $node->basedir . '/grouped';
mkdir $grouped and chmod 02770, $grouped or die $!;
$node->sql('SET hfile_export.directory = ' . literal($grouped) . ';' . $node->put_sql('a/b', 1));
ok(-g "$grouped/a" && -g "$grouped/a/b/f", 'a directory that hands down its group does so all the way');

# Loaders, and people.
$node->sql($node->put_sql('busy', 1));
my $lock = $node->lock_as_loader('busy/_manifest.json');
like($node->messages($_), qr/55006: export "busy" is being loaded/, 'refused during a load: ' . substr $_, 7, 20)
  for $node->put_sql('busy', 2, overwrite => \1), "SELECT hfile_remove('busy')";
undef $lock;
$session->query_safe('BEGIN;' . $node->put_sql('busy', 2, overwrite => \1));
$lock = $node->lock_as_loader('busy/_manifest.json');
like($node->session_messages($session, 'COMMIT;'), qr/is being loaded/, 'so too if it begins before the commit');
undef $lock;
$node->write_file("busy/$_", '') for qw(.load.lock .load.tmp);
$node->write_file('busy/_loaded', { format_version => 1, tables => [ { loaded_run => 0, loaded_id => $node->manifest('busy')->{id} } ] });
is($node->sql("SELECT ts, loaded FROM hfile_list() WHERE name = 'busy'"), '1|t', 'the list shows that it was loaded');
$node->sql($node->put_sql('busy', 2, overwrite => \1));
is($node->names('busy'), '_manifest.json f', 'its replacement starts with no ledger');

$session->query_safe('BEGIN;' . $node->put_sql('theirs', 1));
make_path($node->directory('theirs/notes'));
like($node->session_messages($session, 'COMMIT;'), qr/was changed during this transaction/, 'a folder made meanwhile is kept');
is($node->names('theirs'), 'notes', 'as it was');
chmod 0500, $node->directory('theirs');
like($node->messages($node->put_sql('theirs/x', 1)), qr/ERROR:  42501: could not write/, 'a rename that would fail is foreseen');
chmod 0700, $node->directory('theirs');
make_path($node->directory('empty'));
is($node->messages($node->put_sql('empty', 1)) . $node->version('empty'), 1, 'an empty folder is as good as none');

# Damage never stops the list, and hides an export from all but superusers.
$node->sql('CREATE ROLE alice; GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO alice; SET ROLE alice;' . $node->put_sql('hurt', 1));
$manifest = $node->manifest('hurt');
my $listed = "SELECT state, problem FROM hfile_list() WHERE name = 'hurt'";
foreach my $contents ('', '[]', "{\"\xff\": 1}", '{"a": "\u0000"}', '{"a": 1e9999999}', '[' x 100_000)
{
	$node->write_file('hurt/_manifest.json', $contents);
	is($node->sql("$listed; SET ROLE alice; $listed"), 'damaged|File "_manifest.json" is not a JSON object.', 'a manifest that is no JSON object');
}
$node->write_file('hurt/_manifest.json', { %$manifest, format_version => 2 });
like($node->sql($listed), qr/format version 2, which needs a newer/, 'one from a later release');
$node->write_file('hurt/_manifest.json', { %$manifest, added_later => [] });
is($node->sql($listed), 'published|', 'an unknown key is ignored');

# An owner is an OID, and either the system id or the name.
foreach my $case ([ 'published|', name => 'old' ], [ 'published|', system_id => '1' ],
	[ '', name => 'old', system_id => '1' ], [ '', oid => 1 ])
{
	my ($expected, %changes) = @$case;
	$node->write_file('hurt/_manifest.json', { %$manifest, owner => { %{ $manifest->{owner} }, %changes } });
	is($node->sql("SET ROLE alice; $listed"), $expected, 'an owner with another ' . join ' and ', sort keys %changes);
}

# JSON files are UTF-8 whichever database wrote them, and any database can list them.
$node->sql("CREATE DATABASE latin TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'");
$node->sql($node->export_sql('euro', 'SELECT 1, 1 AS q', { family => "\xe2\x82\xac" }));
is($node->safe_psql('latin', "CREATE EXTENSION hfile_export;
	SELECT count(*) FROM hfile_export('acute', 'SELECT 1, 1 AS q', jsonb_build_object('family', chr(233)));
	SELECT state, ascii(options ->> 'family') FROM hfile_list() WHERE name IN ('acute', 'euro')"),
	"1\npublished|233\npublished|", 'a LATIN1 database lists options that it can hold');
is($node->manifest('acute')->{options}{family}, chr 233, 'and writes UTF-8');

is($node->staging, '', 'nothing is left');
$session->quit;

done_testing();
