# A kill loses nothing that was written, but a power failure loses what was not synced.  So check
# the order of the syncs.
use strict;
use warnings FATAL => 'all';

use HFileTest::Store;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $node = HFileTest::Store->create_with_faults('main', conf => "fsync = on\nsynchronous_commit = off");
$node->sql('CREATE TABLE log (n integer);' . $node->sync_sql('first', 1));

# The syncs and renames of a transaction, with WS for its workspace and ID for a random name.
sub trace
{
	my ($sql) = @_;
	my $offset = -s $node->logfile;
	$node->sql("BEGIN; SELECT fault_arm('l', 0); $sql COMMIT; SELECT fault_arm('-', 0);");
	my @calls = slurp_file($node->logfile, $offset) =~ /^FAULT ((?:sync|syncfs|rename) .*)/mg;
	foreach (@calls)
	{
		s{ /.*/pg_wal/.*}{ WAL};
		s{ /.*/exports(/|$)}{ /};
		s{/\.staging/\d+/[0-9a-f]{32}}{WS};
		s{/\.staging/\d+}{WS/..};
		s{[0-9a-f]{32}}{ID};
	}
	# A folder's entries come in any order.
	@calls[ 0 .. 2 ] = sort @calls[ 0 .. 2 ] if $calls[0] =~ /^sync /;
	return join ', ', @calls;
}

my $files = 'sync WS/1/_manifest.json, sync WS/1/f, sync WS/1/f/ID, sync WS/1';
my $intent = 'sync WS/intent, sync WS, sync WS/..';
my $export = $node->export_sql('%s', q{SELECT 'k', 'v' AS "f:q"});

is( trace(sprintf "$export;", 'plain'),
	"$files, sync /.staging/clock, rename WS/committed, rename /plain, sync /",
	'one export with no xid: its files and the clock, the rename, the directory');

is( trace('INSERT INTO log VALUES (1);' . $node->put_sql('a/b', 1)),
	"$files, sync WAL, $intent, sync WAL, rename WS/committed, rename /a/b, sync /, sync /a",
	'with an xid: that, the intent and the commit record are on disk before the rename');

is( trace($node->put_sql('plain', 2, overwrite => \1)),
	"$files, $intent, rename WS/committed, sync WS/committed, sync WS, "
	  . 'rename WS/1.trash, rename /plain, sync /',
	'two renames with no xid: the mark is on disk before the first');

my $many = trace(q{SELECT count(*) FROM hfile_export('many', 'SELECT i, i AS "f:q" FROM generate_series(100, 299) i',
	jsonb_build_object('timestamp', 1, 'splits', ARRAY(SELECT generate_series(101, 299)::text)));});
like($many, qr{syncfs WS.*rename /many|(?:sync WS/1/f/ID.*?){200}rename /many},
	'many files are synced in one call or, where that is not sound, one by one');

# A large file is also synced while it is written.  Only that sync would learn of a failed write.
sub export_with_failing_sync
{
	my ($name, $megabytes, $threads) = @_;
	my $query = qq{SELECT i, repeat(md5(i::text), 32768) AS "f:q" FROM generate_series(1, $megabytes) AS i};

	return $node->messages("SET hfile_export.threads = $threads; SELECT fault_arm('e', 1);"
		  . $node->export_sql($name, $query, { compression => 'none' }));
}

for my $megabytes (17, 50)
{
	like(export_with_failing_sync('lost', $megabytes, 1), qr/ERROR: .*could not sync file .*: Input\/output error/,
		"a failed first sync of $megabytes MB is an error");
	ok(!-e $node->directory('lost') && !$node->staging, 'nothing is published or left');
}
is(export_with_failing_sync('unthreaded', 17, 0), '', 'without threads there is no early sync');

done_testing();
