# The cases of every suite, as groups for Bench::Runner.  The sweep's features are listed in sweep.conf.
package Bench::Suites;

use strict;
use warnings;

use FindBin;
use List::Util qw(max min);

use Bench::Calls qw(literal export_sql sync_sql export_call agg_call sync_call scan_call verify_call get_call);
use Bench::Data;

my @TABLES = (
	{ name => 'orders', rows => 2_000_000, width => 12, from => 'orders_keyed', order => 'k' },
	{ name => 'narrow', rows => 8_000_000, width => 1, from => 'narrow', order => 'k COLLATE "C"',
		tuples => q{k, 'd', 'v', v FROM narrow} },
	{ name => 'readings', rows => 2_000_000, width => 6, from => 'readings', order => 'k COLLATE "C"' });
my $ORDERS = $TABLES[0];

# Our options for what the peers write under each codec's name; the timestamp is the one in peers/HFiles.java.
my @CODECS = (
	[ gz => '' ],
	[ lz4 => ', "compression": "lz4"' ],
	[ snappy => ', "compression": "snappy"' ],
	[ zstd => ', "compression": "zstd", "compression_level": 1, "zstd_codec": "hbase"' ]);
my $PEER_TIMESTAMP = 1_700_000_000_000;

my $GETS = 20_000;
my $SWEEP_GETS = 500;
my $REKEY_ROWS = 20_000_000;
my %SWEEP_CELLS = (small => 24_000, large => 2_400_000);

my %SUITES = (
	peers => \&_peers,
	reading => \&_reading,
	sync => \&_sync,
	sweep => \&_sweep,
	scaling => \&_scaling,
	rekey => \&_rekey);

# A suite's groups, with row counts multiplied by $scale, for a server that exports to $directory.
sub groups
{
	my ($suite, $scale, $directory) = @_;
	return $SUITES{$suite}->($scale, $directory);
}

# The nearest whole number of steps, and at least one.
sub _scaled
{
	my ($count, $scale, $step) = @_;
	return $step * max(1, int($count * $scale / $step + 0.5));
}

# One of the three tables: its data set, rows and cells.
sub _table
{
	my ($table, $scale, $times) = @_;
	my $rows = _scaled($table->{rows}, $scale, 1000) * ($times // 1);
	my %sizes = map { ("$_->{name}_rows" => $_ == $table ? $rows : 0) } @TABLES;

	return (Bench::Data->new("$table->{name}_$rows", 'data.sql', %sizes), $rows, $rows * $table->{width});
}

# Turns [name, fields...] lists into cases that share a parent and a data set.
sub _cases
{
	my ($parent, $data, @lists) = @_;
	return map { +{ name => "$parent/$_->[0]", data => $data, @$_[ 1 .. $#$_ ] } } @lists;
}

sub _peers
{
	my ($scale, $directory) = @_;
	return map { +{ cases => [ _peer_cases($_, $scale, "$directory/out") ] } } @TABLES;
}

sub _peer_cases
{
	my ($table, $scale, $out) = @_;
	my ($data, $rows, $cells) = _table($table, $scale);
	my $query = "SELECT * FROM $table->{from}";
	my $peer = sub {
		my ($side, $codec) = @_;
		return [ $side, side => $side, peer => [ $side, $codec, $out, $query ], output => 'out',
			expect => { cells => $cells } ];
	};
	my $copy = [ 'copy', side => 'copy', output => 'out', units => $cells, expect => { rows => $rows },
		sql => "COPY ($query ORDER BY $table->{order}) TO " . literal($out) . ";\n\\echo rows=:ROW_COUNT" ];
	my @cases;

	for (@CODECS)
	{
		my ($codec, $settings) = @$_;
		my $options = qq{'{"timestamp": $PEER_TIMESTAMP$settings}'};
		my @sides = [ 'export', export_call($cells, $query, $options) ];

		push @sides, [ 'agg', agg_call($cells, $table->{tuples}, $options) ] if $codec eq 'gz' && $table->{tuples};
		push @sides, $codec eq 'gz' ? ($peer->('tuned', 'gz1'), $peer->('spark', 'gz'), $copy) : $peer->('tuned', $codec);
		push @cases, _cases("peers/$table->{name}/$codec", $data, @sides);
	}
	return @cases;
}

# A group's setup for the reading calls.  $keys is a query whose one column is row keys.
sub _reading_setup
{
	my ($query, $options, $keys, $gets) = @_;
	return export_sql('source', $query, $options) . '; DROP TABLE IF EXISTS public.wanted; '
	  . "CREATE UNLOGGED TABLE public.wanted AS SELECT key FROM ($keys) k (key) ORDER BY md5(key) LIMIT $gets; "
	  . 'ANALYZE wanted';
}

# Our readers and HBase's over one export, which must all count the same cells and find the same rows.
sub _reading_group
{
	my (%group) = @_;
	my ($source, $wanted) = ("$group{directory}/source", "$group{directory}/../wanted");
	my $gets = min($GETS, $group{rows});
	my $found = $gets * $group{width};
	my @hbase = (side => 'hbase', setup => 1);

	return {
		setup => _reading_setup(@group{qw(query options keys)}, $gets)
		  . q{; COPY (SELECT encode(key, 'hex') FROM wanted) TO } . literal($wanted),
		cases => [
			_cases(@group{qw(parent data)},
				[ 'verify', verify_call($group{cells}) ],
				[ 'scan', scan_call($group{cells}) ],
				[ 'hbase-scan', @hbase, peer => [ 'scan', $source ], expect => { cells => $group{cells} } ],
				[ 'get', get_call(cells => $found) ],
				[ 'hbase-get', @hbase, peer => [ 'get', $source, $wanted ], units => $gets, expect => { cells => $found } ])
		]
	};
}

sub _reading
{
	my ($scale, $directory) = @_;
	my ($data, $rows, $cells) = _table($ORDERS, $scale);

	return _reading_group(parent => 'reading/orders', data => $data, directory => $directory,
		query => 'SELECT * FROM orders_keyed', keys => 'SELECT k FROM orders_keyed',
		rows => $rows, cells => $cells, width => $ORDERS->{width});
}

# Of each 1,000 rows, one appears, one vanishes and eight change.
sub _sync
{
	my ($scale) = @_;
	my $yesterday = 'SELECT * FROM orders_keyed WHERE id % 1000 <> 1';
	my $today = 'SELECT k, id, customer, qty, price, created, ship, paid, token, city, sku, note, '
	  . q{CASE WHEN id % 1000 BETWEEN 3 AND 10 THEN 'archived' ELSE status END AS status }
	  . 'FROM orders_keyed WHERE id % 1000 <> 2';
	my @groups;

	for my $times (1, 10)
	{
		my ($data, $rows, $cells) = _table($ORDERS, $scale, $times);
		my %totals = (rows_put => $rows * 9 / 1000, rows_deleted => $rows / 1000, rows_unchanged => $rows * 990 / 1000);

		$cells = $cells * 999 / 1000;
		my @cases = _cases("sync/${times}x", $data,
			[ 'export', export_call($cells, $today) ],
			[ 'changed', sync_call($cells, $today, undef, %totals), before => sync_sql($yesterday),
				output => 'out/000002' ]);
		push @groups, { cases => \@cases };
	}
	return @groups;
}

sub _scaling
{
	my ($scale) = @_;
	my @groups;

	for my $table (@TABLES)
	{
		my (@exports, @aggs);
		for my $times (1, 10)
		{
			my ($data, undef, $cells) = _table($table, $scale, $times);
			push @exports, _cases("scaling/$table->{name}/export", $data,
				[ "${times}x", export_call($cells, "SELECT * FROM $table->{from}") ]);
			push @aggs, _cases("scaling/$table->{name}/agg", $data, [ "${times}x", agg_call($cells, $table->{tuples}) ])
			  if $table->{tuples};
		}
		push @groups, { cases => [ @exports, @aggs ] };
	}
	return @groups;
}

# One export deletes every old key and adds each row under a salted one.
sub _rekey
{
	my ($scale, $directory) = @_;
	my $rows = _scaled($REKEY_ROWS, $scale, 1000);
	my $data = Bench::Data->new("accounts_$rows", 'accounts.sql', rows => $rows);
	my $options = q{jsonb_build_object('splits', hfile_splits(16, 'hex'))};
	my $query = q{SELECT convert_to(k, 'UTF8'), NULL AS v, true AS ":delete" FROM accounts }
	  . 'UNION ALL SELECT hfile_salt(k), v, false FROM accounts';
	my $group = _reading_group(parent => 'rekey/accounts', data => $data, directory => $directory,
		query => $query, options => $options, keys => 'SELECT hfile_salt(k) FROM accounts',
		rows => $rows, cells => 2 * $rows, width => 1);

	unshift @{ $group->{cases} }, _cases('rekey/accounts', $data, [ 'export', export_call(2 * $rows, $query, $options) ]);
	return $group;
}

sub _sweep
{
	my ($scale) = @_;
	my @features = _features();
	my @groups;

	for my $size (qw(small large))
	{
		# Every table in sweep.sql holds a whole number of rows at a multiple of 6,000 cells.
		my $cells = _scaled($SWEEP_CELLS{$size}, $size eq 'large' ? $scale : 1, 6000);
		my $data = Bench::Data->new("sweep_$cells", 'sweep.sql', cells => $cells);
		push @groups, map { _feature_group("sweep/$size/$_->{name}", $data, $cells, $_) } @features;
	}
	return @groups;
}

sub _feature_group
{
	my ($parent, $data, $size, $feature) = @_;
	my ($query, $options) = @$feature{qw(query options)};
	my $cells = $feature->{cells} =~ m{^(\d+)/(\d+)$} ? $size * $1 / $2 : $feature->{cells};
	my %calls = (
		export => [ export_call($cells, $query, $options) ],
		agg => [ agg_call($cells, $feature->{tuples}, $options, $feature->{group_by}) ],
		sync => [ sync_call($cells, $query, $options, rows_unchanged => 0), output => 'out' ],
		resync => [ sync_call($cells, $query, $options, cells => 0), before => sync_sql($query, $options) ],
		scan => [ scan_call($cells) ],
		verify => [ verify_call($cells) ],
		get => [ get_call() ]);
	my @calls = map { [ $_, @{ $calls{$_} // die "sweep.conf: unknown call \"$_\"\n" } ] } split ' ', $feature->{calls};

	return {
		setup => _reading_setup($query, $options, q{SELECT DISTINCT key FROM hfile_scan('source')}, $SWEEP_GETS),
		cases => [ _cases($parent, $data, @calls) ]
	};
}

# Each section of sweep.conf takes what it leaves out from the first.
sub _features
{
	my @features;

	open my $conf, '<', "$FindBin::Bin/sweep.conf" or die "could not open sweep.conf: $!\n";
	while (<$conf>)
	{
		if (/^\[([\w-]+)\]\s*$/) { push @features, { %{ $features[0] // {} }, name => $1 } }
		elsif (@features && /^(query|tuples|group_by|options|cells|calls)\s*=\s*(.*\S)/) { $features[-1]{$1} = $2 }
		elsif (!/^\s*(#|$)/) { die "sweep.conf: cannot understand line $.\n" }
	}
	return @features;
}

1;
