#!/usr/bin/env bash
# Show where each of the two transforms sends the jobs of an unchanged vanilla file.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/{sizes.sub,everything.conf,overflow.conf} "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state _CONDOR_NUM_CPUS=4
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

CONDOR_CONFIG=$PWD/everything.conf condor_submit sizes.sub
CONDOR_CONFIG=$PWD/overflow.conf condor_submit sizes.sub
condor_q -af:j RequestCpus 'GridResource ?: "this machine"' | tee routes
diff routes - <<'END'
1.0 1 batch slurm
1.1 64 batch slurm
2.0 1 this machine
2.1 64 batch slurm
END
