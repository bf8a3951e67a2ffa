# hfile-load as a command: its wrapper, odd names, a copy on a gateway, and another user.
use strict;
use warnings FATAL => 'all';

use Cwd qw(realpath);
use File::Basename qw(dirname);
use HFileTest::HBase;
use HFileTest::Loader;
use HFileTest::Node qw(literal);
use List::Util qw(first);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = HFileTest::Node->create;
my $hbase = HFileTest::HBase->new;
my $loader = HFileTest::Loader->new($hbase);

subtest 'usage' => sub {
	local $ENV{HBASE_HOME} = '/nonexistent';
	command_like([qw(hfile-load --help)], qr/--dry-run.*--adopt/s, '--help needs no HBase');
	command_checks_all([qw(hfile-load a b)], 1, [qr/\A\z/], [qr/could not find the hbase command/],
		'no hbase command');

	for my $words ([], ['a'], [qw(a b c)], [qw(--force a b)], [qw(--splits a b)], [qw(-Dx a b)], [ 'a', 'b c' ])
	{
		my $result = $loader->run(@$words);
		like("$result->{status} $result->{err}", qr/\A2 hfile-load: error: .*--help/s, "wrong usage: @$words");
	}
};

subtest 'a copy on a gateway, with odd names, from cron' => sub {
	my @families = ('#id', 'CF', 'a b', q{it's}, '%41', '[x]*?{y}', '-d', "caf\xc3\xa9");
	my $cells = 'SELECT k, f, k, f FROM unnest(ARRAY[' . join(', ', map { literal($_) } @families)
	  . q{]) f, unnest('{a,z}'::text[]) k};
	my $gateway = PostgreSQL::Test::Utils::tempdir . qq{/it's a "copy" \$x %20 [a]* \xc3\xa9};
	my $installed = realpath(first { -x } map { "$_/hfile-load" } split /:/, $ENV{PATH});

	$node->aggregate('odd', $cells);
	mkdir $gateway or die "could not create $gateway: $!";
	system_or_bail('cp', '-R', dirname($installed), "$gateway/program");
	system_or_bail('cp', '-R', $node->directory('odd'), "$gateway/a:b #?");
	$hbase->create_table('load_odd', \@families, splits => ['m']);

	local $ENV{LC_ALL} = 'C';
	$loader->finish_ok(
		$loader->start([ "$gateway/a:b #?", 'load_odd' ], command => "$gateway/program/hfile-load"),
		qr/\Aload_odd: loaded the export \(8 files.* 8 cut at region boundaries\n\z/, 'it loads');
	$hbase->check_ok('load_odd', $node, $cells, as_loaded => 1);
};

subtest 'a gateway without the codec' => sub {
	my $conf = PostgreSQL::Test::Utils::tempdir;
	my $site = slurp_file($hbase->conf_folder . '/hbase-site.xml');

	# HBase's default is Hadoop's zstd codec, which needs a native library that is not here.
	system_or_bail('cp', (map { $hbase->conf_folder . "/$_" } qw(core-site.xml log4j.properties)), $conf);
	append_to_file("$conf/hbase-site.xml", $site =~ s/hbase\.io\.compress\.zstd\.codec/unused/r);
	$node->export('zstd', q{SELECT 'k', 'v' AS "CF:q"}, { compression => 'zstd' });

	local $ENV{HBASE_CONF_DIR} = $conf;
	my $result = $loader->finish($loader->start([ $node->directory('zstd'), 'load_odd' ]));
	is($result->{status}, 1, 'it fails');
	like($result->{err}, qr/cannot read zstd files.*\{"compression": "gz"\}/s, 'and names the option');
};

subtest "another user in the server's group" => sub {
	my $channel = $ENV{HFILE_OTHER_USER} or plan skip_all => 'becoming another user takes root or sudo';
	my $shared = PostgreSQL::Test::Utils::tempdir;
	my $sync = sub {
		$node->sql(qq{SET hfile_export.directory = '$shared'; SET hfile_export.file_mode = '0660';
			SELECT hfile_sync('s', 'SELECT 1, $_[0] AS "d:q"')});
	};

	chmod 0750, $shared, dirname($shared);
	$sync->(1);
	$sync->(2);
	$hbase->create_table('load_other', ['d']);
	$hbase->call('hdfs', folder => '/user/daemon', owner => 'daemon');

	append_to_file("$channel/in", "$shared/s load_other\n");
	open my $out, '<', "$channel/out" or die "could not open $channel/out: $!";
	my $output = '';
	$output .= <$out> until $output =~ /^exit status/m;
	like($output, qr/loaded run 1 .*loaded run 2 .*^exit status 0$/ms, 'it loads');
	$hbase->check_ok('load_other', $node, q{SELECT '1', 'd', 'q', '2'}, as_loaded => 1);

	is(getpwuid((stat "$shared/s/_loaded")[4]), 'daemon', "the ledger is the other user's");
	is((run_command([ 'find', "$shared/s", '-perm', '/o=rwx' ]))[0], '', 'nothing is open to the world');
	$sync->(3);
	ok(!-e "$shared/s/000001", 'the server reads the ledger, and prunes');
	$loader->run_ok([ "$shared/s", 'load_other' ], qr/\Aload_other: loaded run 3 .*\n\z/,
		"the server's own user takes over");
};

done_testing();
