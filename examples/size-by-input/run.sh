#!/usr/bin/env bash
# Size each job's request by its input, which $FILESIZE measures at submission.
set -euo pipefail
scratch=$(mktemp -d)
cp "$(dirname "$0")"/job.sub "$scratch"
cd "$scratch"
export CONDOR_CLI_STATE=$scratch/state
trap 'condor_off -fast >/dev/null; rm -rf "$scratch"' EXIT

head -c 1048576 /dev/zero >small.dat
head -c 10485760 /dev/zero >large.dat
condor_submit job.sub
condor_wait jobs.log
condor_history -af Args InputBytes RequestMemory | tee report

grep -qx -e '-c small.dat 1048576 53' report
grep -qx -e '-c large.dat 10485760 80' report
grep -q 10485760 large.count
