# shellcheck shell=bash
# What every script needs: packages, a work folder, an unprivileged user and clean-up.
#
# Sets:  checkout  the top of this source tree
#        cache     downloads and work folders, shared by one user's checkouts
#
# The cache lies outside the checkout and the home folder because servers cannot run as root,
# and the user who stands in for root may be unable to enter either.

set -euo pipefail
umask 022

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${HFILE_CACHE:-/var/tmp/hfile_export-$EUID}
exit_commands=()

say() { printf '%s\n' "$*" >&2; }
die() { say "${0##*/}: $*"; exit 1; }

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^$/s/^# \?//p' "$0"; }

# at_exit COMMAND...: runs it when the script ends, latest first.
at_exit() { exit_commands=("$(printf '%q ' "$@")" "${exit_commands[@]}"); }

run_exit_commands() {
	local command
	for command in "${exit_commands[@]}"; do
		eval "$command" || true
	done
}
trap run_exit_commands EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
		apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

update_package_lists() {
	[[ -n ${package_lists_updated:-} ]] || apt_get update
	package_lists_updated=yes
}

# need_packages PACKAGE...: installs those that are missing.
need_packages() {
	local package missing=()
	local no_cluster=/etc/postgresql-common/createcluster.d/hfile_export.conf

	if ! command -v dpkg-query >/dev/null; then
		say "Not Debian or Ubuntu; assuming the equivalents of: $*"
		return
	fi
	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0

	say "Installing ${missing[*]}"
	update_package_lists
	if [[ " ${missing[*]} " == *" postgresql-"* ]]; then
		# Left alone, the server package creates and starts a cluster.
		at_exit as_root rm -f "$no_cluster"
		as_root install -D -m 644 /dev/null "$no_cluster"
		echo 'create_main_cluster = false' | as_root tee "$no_cluster" >/dev/null
	fi
	apt_get install -y --no-install-recommends --no-upgrade "${missing[@]}"
}

open_cache() {
	mkdir -p "$cache"
	[[ -O $cache && ! -L $cache ]] || die "$cache is not yours; set HFILE_CACHE to another folder"
}

# cached NAME COMMAND...: unless done before, runs "COMMAND... $cache/NAME" to fill that folder.
cached() {
	local folder=$cache/$1
	shift
	open_cache
	{
		flock 8
		if [[ ! -e $folder/.complete ]]; then
			rm -rf "$folder"
			"$@" "$folder"
			touch "$folder/.complete"
		fi
	} 8>"$folder.lock"
}

work_folder() { echo "$cache/$1-$(cksum <<<"$checkout" | cut -d' ' -f1)"; }

# open_work NAME: takes this checkout's work folder of that name, waiting if it is in use.
#
# Sets:  work    kept between runs, so that builds are incremental
#        source  a copy of the checkout that anyone can read, without what a build left in it
#        run     an empty folder that belongs to the user of as_server_user
open_work() {
	need_packages rsync
	open_cache
	work=$(work_folder "$1")
	source=$work/source
	run=$work/run
	mkdir -p "$work"
	exec 9>"$work/lock"
	flock -n 9 || { say "Waiting for another run in $work"; flock 9; }

	# Comparing contents, and not copying times, makes a file newer exactly when it has changed.
	rsync -rlpc --delete --chmod=a+rX --exclude=/.git --exclude-from="$checkout/.gitignore" \
		"$checkout/" "$source/"
	rm -rf "$run"
	mkdir -p "$run/tmp"
	((EUID != 0)) || chown -R nobody: "$run"
}

# exec_as_server_user COMMAND...: replaces this shell, so "exec_as_server_user ... &" gives the
# command's own process ID.  It runs in $run, as nobody if we are root.
exec_as_server_user() {
	local drop_root=()
	((EUID != 0)) || drop_root=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups
		env USER=nobody LOGNAME=nobody)
	cd "$run"
	HOME=$run exec "${drop_root[@]}" "$@" 9>&-
}

as_server_user() { (exec_as_server_user "$@"); }
