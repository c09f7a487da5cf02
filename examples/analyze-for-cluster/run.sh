#!/usr/bin/env bash
# Ask whether jobs would match on a cluster, from a saved list of its slots.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/* "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

condor_advertise -multiple UPDATE_STARTD_AD cluster.ads
condor_submit job.sub 2>/dev/null # it warns that none of them can run on this machine
condor_q -better-analyze -mconstraint 'HasStaging' | tee report

grep -q 'Job 1.0 would match the advertised slot1@cpu01' report
grep -q 'Job 1.1 would match the advertised slot1@gpu01' report
grep -q 'Lower request_gpus to 4 or less' report
