#!/usr/bin/env bash
# Run a cluster's submit file unchanged, and meet its mistake here and not there.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/* "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state CONDOR_CONFIG=$scratch/pool.conf
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

condor_submit cluster.sub
condor_wait -wait 60 train.log
condor_history -af:l ExitCode RequestCpus CpusProvisioned
cat train.out train.err

grep -q samples train.out
grep -q calibration.txt train.err
