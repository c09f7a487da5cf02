#!/bin/sh
# Print a DAG with one node for each site.
for site in "$@"; do
    echo "JOB $site measure.sub"
done
echo "RETRY ALL_NODES 2"
