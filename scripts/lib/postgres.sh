# shellcheck shell=bash
# Builds the extension into a private copy of PostgreSQL, and runs throwaway servers from it.
# In order: need_postgres, open_work, build_extension, start_postgres.

# shellcheck source=scripts/lib/common.sh
[[ -n ${checkout:-} ]] || . "$(dirname "${BASH_SOURCE[0]}")/common.sh"

postgres_versions=(15 16 17 18)
oldest_postgres=${postgres_versions[0]}
make_flags=()

# The major version that is installed from Debian's packages, or else the one they offer.
packaged_postgres() {
	local major
	major=$(printf '%s\n' /usr/lib/postgresql/*/bin/postgres | cut -d/ -f5 | sort -n | tail -n 1)
	if [[ $major != [0-9]* ]] || ((${major%.*} < oldest_postgres)); then
		update_package_lists
		major=$(apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p')
	fi
	echo "$major"
}

fetch_postgres() {
	command -v micromamba >/dev/null || die "PostgreSQL $1 comes from conda-forge: install micromamba"
	say "Fetching PostgreSQL $1"
	micromamba create -q -y -p "$2" --override-channels -c conda-forge "postgresql=$1" >/dev/null
	# Some builds' headers want this one, which glibc has dropped.
	echo '#include <locale.h>' >"$2/include/xlocale.h"
}

# need_postgres [MAJOR]: installs the compiler, the libraries and PostgreSQL.  With no MAJOR that
# is $PG_CONFIG or the system's version; a version that the system lacks comes from conda-forge.
#
# Sets:  pg_config, pg_major, and make_flags, which any make of the extension needs
need_postgres() {
	local packaged
	[[ -z ${1:-} || " ${postgres_versions[*]} " == *" $1 "* ]] ||
		die "PostgreSQL is one of ${postgres_versions[*]}"
	need_packages gcc make libc6-dev libisal-dev libzstd-dev liblz4-dev libsnappy-dev \
		libxxhash-dev libssl-dev
	if [[ -z ${1:-} && -n ${PG_CONFIG:-} ]]; then
		pg_config=$(command -v "$PG_CONFIG") || die "PG_CONFIG names no program: $PG_CONFIG"
		pg_major=$("$pg_config" --version | sed 's/^PostgreSQL \([0-9]*\).*/\1/')
	else
		packaged=$(packaged_postgres)
		pg_major=${1:-$((packaged > oldest_postgres ? packaged : oldest_postgres))}
		if [[ $pg_major == "$packaged" ]]; then
			need_packages "postgresql-$pg_major" "postgresql-server-dev-$pg_major" libkrb5-dev
			pg_config=/usr/lib/postgresql/$pg_major/bin/pg_config
		else
			cached "postgresql-$pg_major" fetch_postgres "$pg_major"
			pg_config=$cache/postgresql-$pg_major/bin/pg_config
			# The compiler that it records is not here, and ours may not know all of its flags.
			make_flags+=(CC=gcc "CFLAGS=-O2 -g -Wall -Wmissing-prototypes -Wvla -fwrapv \
				-Wdeclaration-after-statement -fno-strict-aliasing \$(COPT)")
		fi
	fi
	make_flags+=("PG_CONFIG=$pg_config")
}

# copy_postgres ROOT: mirrors the installation under ROOT, without this extension.  PostgreSQL
# finds its files relative to its programs, so only those need to be real copies.
copy_postgres() {
	local part folder
	for part in bindir pkglibdir sharedir; do
		folder=$("$pg_config" "--$part")
		mkdir -p "$1$folder"
		if [[ $part == bindir ]]; then
			cp -R "$folder/." "$1$folder"
		else
			cp -Rsn "$folder/." "$1$folder"
		fi
		find "$1$folder" -name 'hfile[-_]*' -prune -exec rm -rf {} +
	done
}

# make_extension DESTDIR [COMPILER_FLAG...]: builds in $work/build, with $COPT too, and installs.
make_extension() {
	local flags="${*:2} ${COPT:-}"
	local recipe="${make_flags[*]} $flags"
	[[ $(cat "$work/build/recipe" 2>/dev/null) == "$recipe" ]] || rm -rf "$work/build"
	mkdir -p "$work/build"
	echo "$recipe" >"$work/build/recipe"
	make -s -j"$(nproc)" -C "$work/build" -f "$source/Makefile" VPATH="$source" \
		"${make_flags[@]}" COPT="$flags" DESTDIR="$1" install
}

# build_extension [COMPILER_FLAG...]: installs the extension into a new copy of PostgreSQL, to which
# $work/postgresql leads, and puts its programs, $bindir, first on the PATH.
build_extension() {
	local prefix copy
	prefix=$(dirname "$("$pg_config" --bindir)")
	rm -rf "$work/install"
	if [[ -d $prefix/conda-meta ]]; then
		# conda writes the prefix into its programs, so only conda can make a copy that works.
		cached "${work##*/}-conda" fetch_postgres "$pg_major"
		copy=$work-conda
		make_extension "$work/install" "$@"
		cp -a --remove-destination "$work/install$prefix/." "$copy"
	else
		copy=$work/install$prefix
		copy_postgres "$work/install"
		make_extension "$work/install" "$@"
	fi
	ln -sfn "$copy" "$work/postgresql"
	bindir=$copy/bin
	PATH=$bindir:$PATH
}

# Stops every server whose data directory is under $run.
stop_postgres() {
	local pid_file
	while IFS= read -r -d '' pid_file; do
		as_server_user pg_ctl stop -s -m immediate -D "${pid_file%/*}" 2>/dev/null || true
	done < <(find "$run" -name postmaster.pid -print0)
}

# start_postgres [SETTING=VALUE...]: starts a new server that stops with the script, and points
# PGHOST, PGPORT, PGUSER and PGDATABASE at it.  It listens only on a private socket, unless given
# "listen_addresses='127.0.0.1'" and "port=$(free_port)".  Exports go to $run/exports.
# A cluster that the caller has put in $run/data is used again, with the new settings.
start_postgres() {
	local data=$run/data
	as_server_user mkdir -m 700 "$run/socket"
	as_server_user mkdir "$run/exports"
	[[ -d $data ]] ||
		as_server_user initdb -N -A trust -U postgres -E UTF8 --locale=C.UTF-8 -D "$data" >/dev/null
	printf '%s\n' "listen_addresses=''" "unix_socket_directories='$run/socket'" port=5432 \
		"hfile_export.directory='$run/exports'" "$@" >"$data/postgresql.auto.conf"

	unset PGHOSTADDR PGSERVICE PGOPTIONS
	PGPORT=$(sed -n 's/^port *= *//p' "$data/postgresql.auto.conf" | tail -n 1)
	export PGHOST=$run/socket PGPORT PGUSER=postgres PGDATABASE=postgres
	at_exit stop_postgres
	as_server_user pg_ctl start -s -D "$data" -l "$run/postgres.log"
}

free_port() {
	perl -MIO::Socket::INET -e \
		'print IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->sockport'
}

# Sets perl_modules to the folder of PostgreSQL::Test, and installs what the TAP tests use.
need_perl_modules() {
	local major
	need_packages perl libipc-run-perl libjson-xs-perl
	perl_modules=$(dirname "$("$pg_config" --pgxs)")/../test/perl
	if [[ ! -d $perl_modules ]]; then
		# conda-forge leaves the modules out, but they work across versions.
		major=$(packaged_postgres)
		need_packages "postgresql-server-dev-$major"
		perl_modules=/usr/lib/postgresql/$major/lib/pgxs/src/test/perl
	fi
}
