#!/usr/bin/env bash
# Rewrite jobs as they are submitted, and refuse those that break a rule.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/{job.sub,config.toml} "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT
mkdir -m 700 state
mv config.toml state

condor_submit job.sub -queue 'size in (64MB, 512MB)' 2>&1 | tee said
grep -q PeriodicHoldReason said
condor_q -af:j RequestMemory AskedMemory | tee shown
[ "$(cat shown)" = $'1.0 256 64\n1.1 512 undefined' ]

if condor_submit job.sub -queue 'size in (4GB)' 2>refused; then exit 1; fi
grep 'Asked for 4096 MiB' refused
