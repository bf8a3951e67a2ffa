# A database that has the extension, in any schema, survives pg_dump and pg_upgrade.
use strict;
use warnings FATAL => 'all';

use HFileTest::Node qw(literal);
use PostgreSQL::Test::Utils;
use Test::More;

my $schema = '"Odd Schema"';

# pg_upgrade needs both sides to agree on checksums, whose default depends on the version.
my @initdb = (extra => [qw(--encoding=UTF8 --locale=C.UTF-8 --data-checksums)]);

# A table of 15.20 has a column option, pg_attver, that 18.6 and other earlier releases refuse.
my $relation = $ENV{HFILE_UPGRADE_FROM} ? 'VIEW' : 'TABLE';

# $HFILE_UPGRADE_FROM is an older PostgreSQL that has the extension; without it, versions are equal.
my $old = HFileTest::Node->new('old', install_path => $ENV{HFILE_UPGRADE_FROM});
$old->init(@initdb);
$old->make_directory;
$old->start;
$old->sql(<<"SQL");
CREATE SCHEMA first;
CREATE SCHEMA $schema;
CREATE EXTENSION hfile_export SCHEMA first;
ALTER EXTENSION hfile_export SET SCHEMA $schema;

CREATE ROLE exporter;
GRANT USAGE ON SCHEMA $schema TO exporter;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA $schema TO exporter;

CREATE VIEW source AS SELECT 'r' k, 'v' v;
GRANT SELECT ON source TO exporter;
CREATE VIEW stored AS SELECT key, value FROM $schema.hfile_scan('before');
CREATE VIEW job AS
	SELECT $schema.hfile_agg('after') WITHIN GROUP (ORDER BY k, 'f', 'q', v) files FROM source;
GRANT SELECT ON stored, job TO exporter;

SET ROLE exporter;
SELECT f::text AS file FROM $schema.hfile_export('before', 'SELECT k, v AS "f:q" FROM source') f \\gset
RESET ROLE;
CREATE $relation log AS SELECT :'file'::$schema.hfile AS file;
SQL

sub new_node
{
	my ($name) = @_;
	my $node = HFileTest::Node->new($name);
	$node->init(@initdb);
	$node->append_conf('postgresql.conf', 'hfile_export.directory = ' . literal($old->directory));
	return $node;
}

sub works_ok
{
	my ($node, $how) = @_;
	my $as_exporter = 'SET ROLE exporter; SET search_path = public;';

	is($node->sql('SELECT (file).family, (file).cells FROM log'), 'f|1', "$how keeps the type");
	is($node->sql('TABLE stored'), '\x72|\x76', 'and a view over an earlier export');
	is($node->sql("$as_exporter SELECT cardinality(files) FROM job"), 1, 'and the grants');
	is($node->sql("$as_exporter SELECT count(*) FROM $schema.hfile_verify('after')"),
		0, 'and functions that need no search path');
	like($node->messages("CREATE ROLE other; GRANT USAGE ON SCHEMA $schema TO other; "
			  . "SET ROLE other; SELECT $schema.hfile_list()"),
		qr/42501: permission denied for function/, 'and what was revoked');
	$node->sql("SELECT $schema.hfile_remove('after')");
	$node->stop;
	return;
}

my $dump = PostgreSQL::Test::Utils::tempdir . '/dump';
command_ok([ 'pg_dump', '-Fc', '-f', $dump, $old->connstr('postgres') ], 'pg_dump');
$old->stop;

my $restored = new_node('restored');
$restored->start;
$restored->sql('CREATE ROLE exporter');
command_ok([ 'pg_restore', '--exit-on-error', '-d', $restored->connstr('postgres'), $dump ],
	'pg_restore');
works_ok($restored, 'a dump');

my $upgraded = new_node('upgraded');
chdir $upgraded->basedir or die 'could not enter ' . $upgraded->basedir . ": $!";
command_ok(
	[
		'pg_upgrade', '--no-sync', '--socketdir', $upgraded->host,
		'--old-bindir', $old->config_data('--bindir'), '--old-datadir', $old->data_dir,
		'--new-bindir', $upgraded->config_data('--bindir'), '--new-datadir', $upgraded->data_dir
	],
	'pg_upgrade');
$upgraded->start;
is($upgraded->sql('SET ROLE exporter; TABLE stored'), '\x72|\x76', 'a role still owns its export');
works_ok($upgraded, 'an upgrade');

done_testing();
