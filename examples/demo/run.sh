#!/usr/bin/env bash
# Submit, query, release, remove and collect, in a folder and a pool that are thrown away.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/{job.sub,greet.sh} "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

show() { printf '\n$ %s\n' "$1"; eval "$1"; }

show 'condor_submit job.sub'
show 'condor_q -af:jh Args Team JobStatus'
show "condor_release -constraint 'Team == \"physics\"'"
show 'condor_wait -wait 60 -num 2 jobs.log'
show 'condor_q'
show 'condor_rm 1.2'
show 'condor_history -af:jh Args JobStatus ExitCode'
show 'cat ada.out grace.out'
grep -q 'Hello, grace' grace.out && [ ! -e alan.out ]
