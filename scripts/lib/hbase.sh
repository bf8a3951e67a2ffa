# shellcheck shell=bash
# Fetches HBase, and builds and starts the harness in test/hbase.
# In order: need_hbase, open_work, start_hbase.

# shellcheck source=scripts/lib/common.sh
[[ -n ${checkout:-} ]] || . "$(dirname "${BASH_SOURCE[0]}")/common.sh"

hbase_versions=(2.4.18 2.5.12 2.6.4)

need_java() {
	command -v javac >/dev/null || need_packages default-jdk-headless
	command -v mvn >/dev/null || need_packages maven
}

# fetch_jars POM [MAVEN_FLAG...] FOLDER: copies a project's libraries into FOLDER.
fetch_jars() {
	say "Fetching the libraries of ${1#"$checkout"/}"
	mvn -B -q -f "${@:1:$#-1}" dependency:copy-dependencies -DincludeScope=runtime \
		-DoutputDirectory="${*: -1}" -DmarkersDirectory="${*: -1}" >&2
}

# need_hbase [VERSION]: sets hbase_jars to a folder that holds that HBase.
need_hbase() {
	local pom=$checkout/test/hbase/pom.xml version=${1:-${hbase_versions[-1]}} name
	[[ " ${hbase_versions[*]} " == *" $version "* ]] || die "HBase is one of ${hbase_versions[*]}"
	name=hbase-$version-$(cksum <"$pom" | cut -d' ' -f1)
	need_java
	cached "$name" fetch_jars "$pom" -Dhbase="$version"
	hbase_jars=$cache/$name
}

# Compiles the harness into $work/harness, unless it is there already.
build_harness() {
	local classes=$work/harness recipe
	recipe="$hbase_jars $(cat "$source"/test/hbase/src/harness/*.java | cksum)"
	[[ $(cat "$classes/recipe" 2>/dev/null) != "$recipe" ]] || return 0
	rm -rf "$classes"
	# HDFS wants these folders on the class path, though they may be empty.
	mkdir -p "$classes"/webapps/{hdfs,datanode,static}
	javac -proc:none -nowarn -cp "$hbase_jars/*" -d "$classes" "$source"/test/hbase/src/harness/*.java
	echo "$recipe" >"$classes/recipe"
}

# Starts HBase in the background, until the script ends.  HFileTest::HBase finds it through
# $HFILE_HBASE, a folder laid out like an installation: bin/hbase, conf, lib, and hbase.log.
start_hbase() {
	build_harness
	export HFILE_HBASE=$run/hbase
	as_server_user mkdir "$HFILE_HBASE"
	as_server_user cp -R "$source"/test/hbase/{bin,conf} "$HFILE_HBASE"
	as_server_user ln -s "$hbase_jars" "$HFILE_HBASE/lib"
	as_server_user ln -s "$work/harness" "$HFILE_HBASE/classes"

	# The optimizing compiler pays off only for the hottest code, and would take a third of the time.
	local java=(-Xms2g -Xmx3g -Xmn256m -XX:TieredStopAtLevel=4 -XX:Tier4CompileThreshold=600000
		-XX:Tier4InvocationThreshold=400000 -XX:Tier4MinInvocationThreshold=20000
		-XX:Tier4BackEdgeThreshold=2000000)
	HBASE_OPTS=${java[*]} exec_as_server_user \
		"$HFILE_HBASE/bin/hbase" harness.Server "$HFILE_HBASE" $$ >"$HFILE_HBASE/hbase.log" 2>&1 &
	echo $! >"$HFILE_HBASE/pid"
	disown
	# Its data is thrown away, so an orderly shutdown would only waste time.
	at_exit kill -KILL $!
}

# Lets a test run hfile-load as "daemon", in the server's group, if we can become that user.  A line
# "FOLDER TABLE" written to the pipe $HFILE_OTHER_USER/in is answered in the pipe "out" beside it.
start_other_user() {
	((EUID == 0)) || sudo -n true 2>/dev/null || return 0
	export HFILE_OTHER_USER=$run/other-user
	as_server_user mkdir -m 770 "$HFILE_OTHER_USER"
	as_server_user mkfifo -m 600 "$HFILE_OTHER_USER"/{in,out}

	# The loop ends with this script, which holds the pipe's writing end.
	exec 7<>"$HFILE_OTHER_USER/in"
	# shellcheck disable=SC2016
	as_root setpriv --reuid=daemon --regid=daemon --groups="$(as_server_user id -g)" \
		env -i -C / PATH="$HFILE_HBASE/bin:$PATH" JAVA_HOME="${JAVA_HOME:-}" TMPDIR="$HFILE_OTHER_USER" \
		bash -c 'while read -r folder table; do
			hfile-load "$folder" "$table" </dev/null
			status=$?
			rm -rf "$TMPDIR"/hfile-load-*
			echo "exit status $status"
		done' <"$HFILE_OTHER_USER/in" 1<>"$HFILE_OTHER_USER/out" 2>&1 7>&- 9>&- &
	disown
}
