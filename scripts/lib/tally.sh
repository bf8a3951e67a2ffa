# shellcheck shell=bash
# Adds up the results of several commands into one last line, "N passed, N failed".

# shellcheck source=scripts/lib/common.sh
[[ -n ${checkout:-} ]] || . "$(dirname "${BASH_SOURCE[0]}")/common.sh"

passed=0 failed=0 summary=()

# tally TITLE COMMAND...: runs it and adds the totals on its last line, or else counts it as one.
tally() {
	local title=$1 output status=0 good=0 bad=0 start=$SECONDS
	shift
	output=$(mktemp)
	at_exit rm -f "$output"
	echo "== $title"
	"$@" 2>&1 | tee "$output" || status=$?

	if [[ $(tail -n 1 "$output") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
		good=${BASH_REMATCH[1]} bad=${BASH_REMATCH[2]}
	elif ((status == 0)); then
		good=1
	fi
	((status == 0 || bad > 0)) || bad=1
	passed=$((passed + good)) failed=$((failed + bad))
	summary+=("$(printf '%-32s %5d ok %4d not ok %5d s' "$title" "$good" "$bad" $((SECONDS - start)))")
}

# Prints the totals, and fails if anything did.
report_tally() {
	printf '%s\n' '' "${summary[@]}" "$passed passed, $failed failed"
	((failed == 0))
}
