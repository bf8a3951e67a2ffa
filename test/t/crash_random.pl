# A backend that exports, overwrites, removes and syncs in a loop is killed at random moments.  After
# recovery all of that agrees with a watermark that the same transactions update.
use strict;
use warnings FATAL => 'all';

use HFileTest::Node qw(seed);
use HFileTest::Store;
use Test::More;

seed();
my $node = HFileTest::Store->create_with_faults('main', conf => 'synchronous_commit = off');
$node->sql(<<'END');
CREATE TABLE watermark AS SELECT 0 AS n;
CREATE PROCEDURE advance(rounds integer) LANGUAGE plpgsql AS $$
DECLARE
    query text := 'SELECT i, $1 AS "f:q", i AS "g:q" FROM generate_series(1, 50) i';
    mark integer;
BEGIN
    FOR round IN 1 .. rounds LOOP
        UPDATE watermark SET n = n + 1 RETURNING n INTO mark;
        PERFORM hfile_export('latest', query,
            jsonb_build_object('timestamp', mark, 'overwrite', true), mark);
        PERFORM hfile_export('daily/' || mark, query, jsonb_build_object('timestamp', mark), mark);
        PERFORM hfile_remove('daily/' || mark - 1, missing_ok => mark = 1);
        PERFORM hfile_sync('series', query, '{}', mark);
        COMMIT;
    END LOOP;
END $$;
CALL advance(1);
END

# Twice the time of a round, so that kills fall all over one on any machine.
my $span = $node->sql(<<'END');
SELECT clock_timestamp() AS start \gset
CALL advance(10);
SELECT ceil(extract(epoch FROM clock_timestamp() - :'start') * 1e6 / 5);
END

my ($mark, $interrupted, $finished_late, @wrong) = (11, 0, 0);
foreach my $crash (1 .. 200)
{
	my $delay = 1 + int rand $span;
	$node->write_ledger('series', $mark);
	$node->crash("LOAD 'hfile_export'; DO \$\$ BEGIN PERFORM fault_arm('t', $delay); CALL advance(100000); END \$\$")
	  or die 'the backend survived';
	$interrupted++ if $node->staging;
	my $before = $node->version('latest');
	push @wrong, "crash $crash: a partial export" if $before eq 'broken';

	my $listed;
	($mark, $listed) = split /\|/, $node->sql(
		"SELECT n, (SELECT string_agg(concat_ws(' ', name, state, run), ', ') FROM hfile_list())
		 FROM watermark");
	$finished_late++ if $before ne $mark;

	my $found = join '; ', $listed, $node->version('latest'), $node->version("daily/$mark"),
	  $node->version(sprintf 'series/%06d', $mark) =~ /^\d+$/ ? 'whole' : 'broken', $node->staging;
	my $expected = "daily/$mark published, latest published, series published $mark; $mark; $mark; whole; ";
	push @wrong, "crash $crash: $found" if $found ne $expected;
}

note "$interrupted kills left staging, and $finished_late an export that recovery published";
is(join("\n", @wrong), '', 'after each of 200 crashes the directory agrees with the watermark');
cmp_ok($interrupted, '>=', 20, 'many of them fell inside a transaction');
cmp_ok($mark, '>', 11, 'and some transactions got through');

done_testing();
