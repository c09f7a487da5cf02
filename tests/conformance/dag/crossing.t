# Many-to-many lines, blanks in VARS, retrying a removed job, and aborting from a script.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
% DAGMAN_USE_JOIN_NODES = false
$ finish() { condor_wait "$1.dagman.log" >/dev/null; await '' condor_q -af ClusterId; }
$ printf '#!/bin/sh\nwhile [ -e "$1.closed" ]; do sleep 0.1; done\necho "$*" >>trace\n[ ! -e "$1.broken" ]\n' >step.sh; chmod +x step.sh
$ printf 'executable = step.sh\narguments = $(JOB)\nuniverse = local\nqueue\n' >step.sub
$ printf 'executable = /bin/true\nuniverse = local\nrequirements = $(RETRY) > 0\n+Text = "[$(x)]"\nqueue\n' >second.sub
$ cat >m.dag <<'EOF'
> JOB a step.sub
> JOB b second.sub
> JOB c step.sub
> JOB d step.sub
> JOB e step.sub
> PARENT a b CHILD c d
> PARENT c d CHILD e
> VARS b x=" two  words "
> RETRY b 1
> SCRIPT PRE e /bin/true
> SCRIPT POST e /bin/false
> ABORT-DAG-ON e 1 RETURN 0
> EOF
$ condor_submit_dag m.dag >/dev/null
$ await 1 condor_q -const 'DAGNodeName == "b"' -af JobStatus
$ condor_rm -const 'DAGNodeName == "b"' >/dev/null; finish m.dag
$ condor_history -const 'DAGManJobId == 1' -af DAGNodeName JobStatus Text DAGParentNodeNames | sort
| a 4 undefined 
| b 3 [ two  words ] 
| b 4 [ two  words ] 
| c 4 undefined a,b
| d 4 undefined a,b
| e 4 undefined c,d
$ condor_history 1 -af ExitCode DAG_Status DAG_NodesTotal DAG_NodesDone DAG_NodesFailed; test -e m.dag.rescue001
| 0 0 5 4 1
? 1
