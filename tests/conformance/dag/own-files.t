# The files that a DAG leaves beside its own.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
$ echo 'JOB only absent.sub NOOP' >one.dag; condor_submit_dag one.dag >/dev/null; condor_wait one.dag.dagman.log
| All jobs done.
$ printf '%s\n' one.dag.* | LC_ALL=C sort
| one.dag.condor.sub
| one.dag.dagman.log
| one.dag.dagman.out
| one.dag.lib.err
| one.dag.lib.out
| one.dag.metrics
| one.dag.nodes.log
