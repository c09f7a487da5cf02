#!/usr/bin/env bash
# First come, first served: a job that was held and released goes to the back of the line.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/* "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state CONDOR_CONFIG=$scratch/pool.conf
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

condor_submit job.sub
until [ -s order ]; do sleep 0.1; done
sleep 1.1
condor_hold 1.1
condor_release 1.1
condor_q -analyze 1.1

touch go
condor_wait -wait 60 jobs.log
echo "The jobs ran in the order $(xargs <order)."
[ "$(xargs <order)" = "0 2 1" ]
