# CONFIG, ENV and SET_JOB_ATTR shape the DAG job; a SERVICE node is removed when the DAG ends.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
% DAGMAN_QUEUE_UPDATE_INTERVAL = 1
$ finish() { condor_wait "$1.dagman.log" >/dev/null; await '' condor_q -af ClusterId; }
$ printf '#!/bin/sh\nwhile [ -e "$1.closed" ]; do sleep 0.1; done\necho "$*" >>trace\n[ ! -e "$1.broken" ]\n' >step.sh; chmod +x step.sh
$ printf 'executable = step.sh\narguments = $(JOB)\nuniverse = local\nqueue\n' >step.sub
$ printf 'DAGMAN_MAX_JOBS_SUBMITTED = 3\nDAGMAN_DEFAULT_APPEND_VARS = true\nDAGMAN_NODE_RECORD_INFO = Retry\n' >own.conf
$ printf 'executable = /usr/bin/env\nuniverse = local\ngetenv = true\nkind = file\n+Kind = "$(kind)"\noutput = env.txt\nqueue\n' >env.sub
$ cat >c.dag <<'EOF'
> CONFIG own.conf
> SET_JOB_ATTR Project = "tides"
> ENV SET COLOUR=blue;SHAPE=round
> ENV GET WANTED
> SERVICE watcher step.sub
> JOB show \
>     env.sub
> VARS show kind='dag file'
> EOF
$ touch watcher.closed; WANTED=yes UNWANTED=no condor_submit_dag -maxidle 7 c.dag >/dev/null; finish c.dag
$ grep -e COLOUR -e SHAPE -e WANTED env.txt | sort
| COLOUR=blue
| SHAPE=round
| WANTED=yes
$ condor_history 1 -af ExitCode Project DAGMan_MaxJobs DAGMan_MaxIdle DAG_NodesTotal
| 0 tides 3 7 1
$ condor_history -const 'DAGManJobId == 1' -af DAGNodeName JobStatus Kind DAGManNodeRetry Project | sort
| show 4 dag file undefined undefined
| watcher 3 undefined undefined undefined
