# Every combination of storage options, and sets of awkward cells to store under each.
#
#   my $cells = HFileTest::Storage->awkward($node, 'cells', markers => 1);
#   my @settings = combinations(codecs($hbase));
#   my $paths = $cells->export('matrix', @settings);
#
# A setting is a hash of storage options.  Its family is named after it, so one export holds many.
package HFileTest::Storage;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use HFileTest::Node qw(literal);
use PostgreSQL::Test::Utils qw(slurp_file);

our @EXPORT_OK = qw(blocks codecs combinations cover family_of framings use_codec);

my @encodings = qw(none prefix diff fast_diff row_index_v1);
my @blooms = qw(none row rowcol rowprefix_fixed_length);

# An index block has 128 kB, so only long keys make a small file deep.  With each number of levels:
# the bytes that start every row key, and a block size that holds a few cells.
my %shapes = (1 => [ 0, 256 ], 2 => [ 1500, 3000 ], 3 => [ 8000, 8000 ]);

# The codecs that this HBase reads, as settings.  zstd comes once for each framing.
sub codecs
{
	my ($hbase) = @_;
	return map {
		$_ eq 'zstd'
		  ? map { { compression => 'zstd', zstd_codec => $_ } } qw(hadoop hbase)
		  : { compression => $_ }
	} $hbase->codecs;
}

# The codecs in groups that one cluster can read at the same time, each a list.
sub framings
{
	my @codecs = codecs(@_);
	my @second = grep { ($_->{zstd_codec} // '') eq 'hbase' } @codecs;
	return [ @codecs[ 0 .. $#codecs - @second ] ], @second ? \@second : ();
}

# Makes HBase ready for these settings.
sub use_codec
{
	my ($hbase, @settings) = @_;
	$hbase->use_zstd($_) for grep { defined } map { $_->{zstd_codec} } @settings;
	return;
}

# Each of these codecs with every encoding and bloom filter.
sub combinations
{
	my @settings;
	foreach my $codec (@_)
	{
		foreach my $encoding (@encodings)
		{
			push @settings,
			  map { { %$codec, data_block_encoding => $encoding, bloomfilter => $_ } } @blooms;
		}
	}
	return @settings;
}

# A few settings in which each of these codecs, every encoding and every bloom filter occurs.
sub cover
{
	my @codecs = @_;
	return map {
		{
			%{ $codecs[ $_ % @codecs ] },
			  data_block_encoding => $encodings[ $_ % @encodings ],
			  bloomfilter => $blooms[ ($_ + 2) % @blooms ]
		}
	} 0 .. (@codecs > @encodings ? $#codecs : $#encodings);
}

sub family_of
{
	my ($setting) = @_;
	return join '-',
	  grep { defined }
	  map { $setting->{$_} } qw(compression zstd_codec compression_level data_block_encoding bloomfilter);
}

# A file's blocks, under any codec, as hashes of magic, offset and bytes.
sub blocks
{
	my ($path) = @_;
	my $file = slurp_file($path);
	my @blocks;

	for (my $offset = 0; $offset < length($file) - 4096; $offset += length $blocks[-1]{bytes})
	{
		my ($magic, $size) = unpack 'a8 N', substr $file, $offset, 12;
		push @blocks,
		  { magic => $magic, offset => $offset, bytes => substr $file, $offset, 33 + $size };
	}
	return @blocks;
}

# Makes the table $name from a query of (key, qualifier, ts, kind, value), and a file of the same
# cells for the harness.  Options: blocksize; prefix_length, for bloom filters; ttl, an SQL
# expression that gives each put's in milliseconds.
sub new
{
	my ($class, $node, $name, $query, %options) = @_;
	my $self = bless { prefix_length => 2, %options, node => $node, table => $name }, $class;
	my $ttl = $options{ttl} // 'NULL';

	$self->{file} = $node->basedir . "/$name.cells";
	$node->sql(<<~"SQL");
		CREATE TABLE $name (key bytea, qualifier bytea, ts bigint, kind text, value bytea,
			type int, ttl bigint);
		SELECT setseed(@{[ rand ]});
		INSERT INTO $name
		SELECT key::bytea, qualifier::bytea, ts, kind, value::bytea, type,
			CASE kind WHEN 'put' THEN ($ttl)::bigint END
		FROM ($query) cells (key, qualifier, ts, kind, value)
		JOIN (VALUES ('put', 4), ('delete_version', 8), ('delete_family_version', 10),
			('delete_column', 12), ('delete_family', 14)) kinds (kind, type) USING (kind);
		COPY (SELECT key, '', qualifier, value, ts, set_byte('0', 0, type), coalesce(int8send(ttl), '')
			FROM $name ORDER BY key, qualifier, ts DESC, type DESC)
		TO @{[ literal($self->{file}) ]} (FORMAT binary);
		SQL
	return $self;
}

# Random cells, of the kinds that a wrong comparison, hash or encoding gets wrong.  No row key or
# qualifier ends in the byte 01.  Options beyond those of new(): levels, of the index that they
# fill, and markers, to add every kind of delete marker.  Puts have even timestamps, markers odd.
sub awkward
{
	my ($class, $node, $name, %options) = @_;
	my ($padding, $blocksize) = @{ $shapes{ $options{levels} // 1 } };
	my $markers = $options{markers} ? 'true' : 'false';

	return $class->new(
		$node, $name, <<~"SQL", blocksize => $blocksize, prefix_length => $padding + 2, %options);
		WITH bytes (b) AS (SELECT unnest('{\\\\x00, \\\\x7f, \\\\x80, \\\\xff}'::bytea[])),
		keys (k) AS (
			SELECT b FROM bytes
			UNION SELECT x.b || y.b FROM bytes x, bytes y
			UNION SELECT x.b || y.b || z.b FROM bytes x, bytes y, bytes z
			UNION SELECT substr(sha256(float8send(random())), 1, n) || b
				FROM bytes, generate_series(3, 10) n),
		columns (k, q) AS (
			SELECT repeat('k', $padding)::bytea || k, q FROM keys,
				unnest(ARRAY['', 'a', '\\x6100', '\\x610000', '\\x80', repeat('q', 200)::bytea]) q
			WHERE random() < CASE WHEN k = '\\x7f80' THEN 1 WHEN q = '' THEN 0.45 ELSE 0.33 END),
		versions (k, q, ts) AS (
			SELECT DISTINCT k, q, (ARRAY[0, 2, 256, 1700000000000, 1700000000000, 1700000000002,
				1700000070000, 1::bigint << 62])[1 + floor(random() * 8)]
			FROM columns, generate_series(1, 2))
		SELECT k, q, ts, 'put', CASE floor(random() * 4) WHEN 0 THEN '' WHEN 1 THEN 'same'
			ELSE substr(repeat(md5(random()::text), 10)::bytea, 1, (random() ^ 4 * 300)::int) END
		FROM versions
		UNION ALL
		SELECT k, q, ts + 1, kind, '' FROM versions,
			unnest('{delete_version, delete_column, delete_family, delete_family_version}'::text[]) kind
		WHERE $markers AND (q = '' OR kind NOT LIKE '%family%')
			AND random() < CASE WHEN q = '' AND kind LIKE '%family%' THEN 0.25 ELSE 0.05 END
		SQL
}

# The storage options that these cells add to a setting.
sub options
{
	my ($self, $setting) = @_;
	my $by_prefix = ($setting->{bloomfilter} // '') eq 'rowprefix_fixed_length';

	return {
		blocksize => $self->{blocksize},
		$by_prefix ? (bloom_prefix_length => $self->{prefix_length}) : (),
		%$setting
	};
}

# A query that repeats these columns of the table for each setting, whose name is "family".
sub in_families
{
	my ($self, $columns, @settings) = @_;
	my $families = literal([ map { family_of($_) } @settings ]);

	return "SELECT $columns FROM $self->{table}, jsonb_array_elements_text($families) f (family)";
}

# Exports the cells under each setting, and returns a hash from family to path.  Any ttl is a number.
sub export
{
	my ($self, $name, @settings) = @_;
	my $options = {
		check_timestamps => \0,
		ttl => $self->{ttl} && "$self->{ttl} milliseconds",
		families => { map { family_of($_) => $self->options($_) } @settings }
	};

	return { map { $_->{family} => $_->{path} } $self->{node}->rows(<<~"SQL") };
		SELECT family, path FROM unnest((
			SELECT hfile_agg(@{[ literal($name) ]}, @{[ literal($options) ]})
				WITHIN GROUP (ORDER BY key, family, qualifier, value, ts, kind)
			FROM (@{[ $self->in_families('*', @settings) ]}) cells))
		SQL
}

# Has HBase's reader compare a file with the cells; see ReadStoreFileCommand.
sub read_in_hbase
{
	my ($self, $hbase, $setting, $path, %arguments) = @_;
	return $hbase->call(
		'read_store_file',
		cells => $self->{file},
		family => family_of($setting),
		path => $path,
		%arguments);
}

# Has HBase write the cells to a file in $folder/FAMILY, and returns its path; see
# WriteStoreFileCommand.
sub write_in_hbase
{
	my ($self, $hbase, $setting, $folder, %arguments) = @_;
	my $path = sprintf '%s/%s/%08x', $folder, family_of($setting), rand 2**32;

	$hbase->call(
		'write_store_file', %{ $self->options($setting) },
		cells => $self->{file},
		family => family_of($setting),
		path => $path,
		tags => $self->{ttl} ? 1 : 0,
		%arguments);
	return $path;
}

1;
