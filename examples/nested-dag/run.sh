#!/usr/bin/env bash
# Run a DAG that writes its own sub-DAG, pause the whole tree, and let it go on.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/* "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

statuses() { condor_q -af JobStatus | xargs; }

condor_submit_dag survey.dag
for _ in $(seq 300); do [ "$(statuses)" = "2 2 2 2" ] && break || sleep 0.2; done

condor_hold -tree 1
condor_q -dag -nobatch
[ "$(statuses)" = "5 5 5 5" ]

touch daylight
condor_release -tree 1
condor_wait -wait 60 survey.dag.dagman.log
diff report.txt <(printf 'north measured\nsouth measured\n')
