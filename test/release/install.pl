# Each way to install gives an extension that runs the README's first example.
use strict;
use warnings FATAL => 'all';

use File::Basename qw(dirname);
use HFileTest::Node;
use JSON::XS;
use PostgreSQL::Test::Utils;
use Test::More;

my $folder = PostgreSQL::Test::Utils::tempdir;
my ($bindir) = run_command([ $ENV{PG_CONFIG}, '--bindir' ]);
my ($example) = slurp_file('README.md') =~ /^```sql\n(.*?)^```/ms or die 'the README has no SQL';
my $meta = decode_json(slurp_file('META.json'));
my $release = "$meta->{name}-$meta->{version}";

# The other tests cover the optimized code; these builds only need to be quick.
local $ENV{COPT} = '-O0';
local $ENV{HFILE_CACHE} = "$folder/cache";

sub shell_ok
{
	my ($commands, $name) = @_;
	my $output;
	return ok(IPC::Run::run([ 'bash', '-ec', "cd \"\$0\"; $commands", $folder ], '&>', \$output), $name)
	  || diag($output);
}

# Runs the commands with $root set to a copy of PostgreSQL that lacks the extension, then uses it.
sub installs_ok
{
	my ($way, $commands) = @_;
	local $ENV{root} = "$folder/$way-root";

	shell_ok('. origin/scripts/lib/postgres.sh; pg_config=$PG_CONFIG; copy_postgres "$root"',
		'copy PostgreSQL');
	shell_ok($commands, "install from the $way") or return;

	my $node = HFileTest::Node->new($way, install_path => $ENV{root} . dirname($bindir));
	$node->init;
	$node->make_directory;
	$node->start;
	is($node->messages($example) =~ s/^.*NOTICE.*\n?//gmr, '', "the README's first example runs");
	is($node->sql('SELECT bool_and(cells > 0) FROM hfile_list()'), 't', 'and exports cells');
	command_like([ "$ENV{root}$bindir/hfile-load", '--help' ], qr/usage/i, 'hfile-load is there');
	$node->stop;
	return;
}

ok($meta->{$_}, "META.json has $_") for qw(name abstract maintainer license provides meta-spec);
my ($sql_version) = slurp_file('hfile_export.control') =~ /^default_version = '(.*)'/m;
like($meta->{version}, qr/^\Q$sql_version\E\.\d+$/, 'its version extends that of the SQL script');
is($meta->{provides}{hfile_export}{version}, $meta->{version}, 'and is the one it provides');
ok(-f $meta->{provides}{hfile_export}{$_}, "its $_ exists") for qw(file docfile);

shell_ok(<<'END', 'commit the source to a new repository');
cp -R "$HFILE_SOURCE" origin
cd origin
git init -q
git add .
git -c user.name=test -c user.email=test@localhost commit -q -m test
END

installs_ok('clone', <<'END');
git clone -q "file://$PWD/origin" clone
make -C clone
make -C clone install DESTDIR="$root"
test -z "$(git -C clone status --porcelain)"
END

installs_ok('archive', <<"END");
make -C origin dist
unzip -q origin/build/$release.zip
mkdir vpath
make -C vpath -f ../$release/Makefile PG_CONFIG="\$PG_CONFIG" DESTDIR="\$root" install
END

installs_ok('package', <<'END');
origin/scripts/deb packages
dpkg-deb --field packages/*.deb Depends | grep 'postgresql-[0-9].*libisal'
dpkg-deb --extract packages/*.deb "$root"
END

done_testing();
