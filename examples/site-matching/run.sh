#!/usr/bin/env bash
# Send grid jobs to an advertised site, ten in each cycle.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/* "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state CONDOR_CONFIG=$scratch/pool.conf
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

await_total() {
    until [ "$(condor_status harbour -af TotalMatches)" = "$1" ]; do
        ((SECONDS < 60)) || exit 1
        sleep 0.1
    done
    condor_status harbour -af:l CurMatches LastCycleMatches TotalMatches
}

condor_advertise UPDATE_STARTD_AD site.ad
condor_submit job.sub
await_total 10
condor_reschedule
await_total 20
condor_reschedule
await_total 25
