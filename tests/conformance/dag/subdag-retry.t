# A sub-DAG that an earlier node writes, retried from its own rescue file, with its priority added.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
% DAGMAN_QUEUE_UPDATE_INTERVAL = 1
$ finish() { condor_wait "$1.dagman.log" >/dev/null; await '' condor_q -af ClusterId; }
$ printf '#!/bin/sh\nwhile [ -e "$1.closed" ]; do sleep 0.1; done\necho "$*" >>trace\n[ ! -e "$1.broken" ]\n' >step.sh; chmod +x step.sh
$ printf 'executable = step.sh\narguments = $(JOB)\nuniverse = local\nqueue\n' >step.sub
$ cat >plan.sh <<'EOF'
> #!/bin/sh
> printf 'JOB sure step.sub\nJOB shaky step.sub\nPARENT sure CHILD shaky\nPRIORITY sure 2\n' >inner.dag
> EOF
$ printf '#!/bin/sh\necho "post $1 $2" >>trace; rm -f shaky.broken; exit $2\n' >mend.sh; chmod +x plan.sh mend.sh
$ cat >outer.dag <<'EOF'
> JOB plan none NOOP
> SCRIPT PRE plan plan.sh
> SUBDAG EXTERNAL inner inner.dag
> SCRIPT POST inner mend.sh $RETRY $RETURN
> RETRY inner 1
> PRIORITY inner 10
> PARENT plan CHILD inner
> EOF
$ touch shaky.broken; condor_submit_dag -f -priority 100 outer.dag >/dev/null 2>&1; finish outer.dag; cat trace
| sure
| shaky
| post 0 1
| shaky
| post 1 0
$ condor_history -const 'DAGManJobId > 0' -af DAGNodeName JobPrio ExitCode JobBatchName JobBatchId | sort
| inner 110 0 outer.dag+1 1.0
| inner 110 1 outer.dag+1 1.0
| shaky 110 0 outer.dag+1 1.0
| shaky 110 1 outer.dag+1 1.0
| sure 112 0 outer.dag+1 1.0
$ grep ^DONE inner.dag.rescue001; condor_history 1 -af ExitCode
| DONE sure
| 0
