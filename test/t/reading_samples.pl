# Files that Apache Hudi wrote with HBase 2.4 read whole.  They are not ours to ship, so this
# runs only where $HFILE_SAMPLES holds them: see docs/testing.md.
use strict;
use warnings FATAL => 'all';

use HFileTest::Files qw(copy_file);
use HFileTest::Node;
use Test::More;

my $samples = $ENV{HFILE_SAMPLES} // '';
plan skip_all => 'there is no folder of sample files' unless -d $samples;

# By the end of its name: a file's rows, its cells, and what stands around the number in a key.
my %files = (
	'13_16KB_GZ_20000_fake_first_key' => [ 20000, 20000, '', '-abcdefghij' ],
	'13_1KB_GZ_10000_large_keys_deep_index' => [ 10000, 10000, 'a' x 100 . '-', '' ],
	'13_1KB_GZ_20000_large_keys' => [ 20000, 20000, 'a' x 100 . '-', '' ],
	'9_16KB_GZ_20000' => [ 20000, 20000, '', '' ],
	'9_16KB_GZ_200_20_non_unique' => [ 200, 4200, '', '' ],
	'9_16KB_NONE_5000' => [ 5000, 5000, '', '' ],
	'9_512KB_GZ_20000' => [ 20000, 20000, '', '' ],
	'9_64KB_NONE_5000' => [ 5000, 5000, '', '' ],
	'9_no_entry' => [ 0, 0, '', '' ]);

my $node = HFileTest::Node->create('main');
for my $end (sort keys %files)
{
	my ($rows, $cells, $before, $after) = @{ $files{$end} };
	my $name = "samples/$end";
	my $number = q{to_char(i, 'FM000000000')};
	my $keys = "(SELECT i, ('hudi-key-$before' || $number || '$after')::bytea AS k FROM generate_series(0, $rows - 1) i) keys";

	copy_file("$samples/hudi_1_0_hbase_2_4_$end.hfile", $node->directory($name));
	is($node->sql(<<"END"), "$cells|$rows", "$end: a scan gives every key its value");
SELECT count(*), count(*) FILTER (WHERE value = ('hudi-value-' || $number)::bytea)
FROM hfile_scan('$name') LEFT JOIN $keys ON key = k
END
	is($node->sql("SELECT count(*) FROM $keys, hfile_get('$name', k) WHERE i % 7 = 0 AND key = k"),
		$rows && int(($rows + 6) / 7) * $cells / $rows, "$end: gets find their rows");
	is($node->sql("SELECT cells, first_key = (SELECT k FROM $keys WHERE i = 0) FROM hfile_files('$name')"),
		$rows ? "$cells|t" : '0|', "$end: hfile_files");

	# They have no family and no real timestamps, so they are not fit to load.
	is($node->sql("SELECT problem FROM hfile_verify('$name') WHERE problem !~ 'family \"\"|timestamp|comparator|no cells'"),
		'', "$end: nothing is damaged");
}
is($node->sql(<<'END'), '104200|0', 'the folder reads as one, in order');
SELECT count(*), count(*) FILTER (WHERE key < previous)
FROM (SELECT key, lag(key) OVER () AS previous FROM hfile_scan('samples')) cells
END

done_testing();
