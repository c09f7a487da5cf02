# What a POST script is told of jobs that were removed, never submitted, skipped, or many.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
% DAGMAN_QUEUE_UPDATE_INTERVAL = 1
$ finish() { condor_wait "$1.dagman.log" >/dev/null; await '' condor_q -af ClusterId; }
$ printf '#!/bin/sh\nwhile [ -e "$1.closed" ]; do sleep 0.1; done\necho "$*" >>trace\n[ ! -e "$1.broken" ]\n' >step.sh; chmod +x step.sh
$ printf 'executable = step.sh\narguments = $(JOB)\nuniverse = local\nqueue\n' >step.sub
% DAGMAN_MAX_SUBMIT_ATTEMPTS = 1
$ printf 'executable = /bin/true\nrequirements = false\nqueue\n' >stuck.sub
$ sed 's/^queue/queue 3/' step.sub >three.sub
$ cat >r.dag <<'EOF'
> JOB removed stuck.sub
> JOB absent absent.sub
> JOB barred step.sub
> JOB many three.sub
> JOB hollow none.sub NOOP
> SCRIPT HOLD removed step.sh hold $NODE
> SCRIPT PRE barred /bin/false
> SCRIPT POST removed step.sh post $NODE $RETURN $JOB_ABORT_COUNT $SUCCESS
> SCRIPT POST absent step.sh post $NODE $RETURN $JOBID
> SCRIPT POST barred step.sh post $NODE $RETURN $PRE_SCRIPT_RETURN $JOBID $CLUSTERID
> SCRIPT POST many step.sh post $node $JOB_COUNT $EXIT_CODES $EXIT_CODE_COUNTS $JOB_ABORT_COUNT
> SCRIPT POST hollow step.sh post $NODE $RETURN $JOBID
> EOF
$ condor_submit_dag -AlwaysRunPost r.dag >/dev/null
$ await 1 condor_q -const 'DAGNodeName == "removed"' -af JobStatus
$ condor_hold -const 'DAGNodeName == "removed"' >/dev/null; await 'hold removed' grep ^hold trace
$ await 1 condor_q 1 -af DAG_JobsHeld
$ condor_rm -const 'DAGNodeName == "removed"' >/dev/null; finish r.dag
$ grep ^post trace | sort
| post absent -1001 -1.-1
| post barred -1004 1 -1.-1 -1
| post hollow 0 0.2147483647
| post many 3 0 0:3 0
| post removed -1002 1 False
$ condor_history 1 -af ExitCode DAG_NodesDone DAG_JobsSubmitted DAG_JobsCompleted
| 0 5 5 5
