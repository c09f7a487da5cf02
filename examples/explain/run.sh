#!/usr/bin/env bash
# Find out why policy held a job, change what the expression depends on, and release it.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/job.sub "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

await_holds() {
    for _ in $(seq 600); do
        [ "$(condor_q -af NumHolds)" = "$1" ] && return
        sleep 0.1
    done
    return 1
}

condor_submit job.sub
await_holds 1
condor_q -hold
condor_q -explain OnExitHold | tee why
grep -q 'NumJobStarts >= Budget' why

condor_qedit 1 Budget 4
condor_release 1
await_holds 2
[ "$(condor_q -af HoldReason)" = 'Exited with 3 on try 4' ]
