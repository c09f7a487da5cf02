# Several DAG files run as one, each from its own folder, and go on from a chosen rescue file.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
% DAGMAN_QUEUE_UPDATE_INTERVAL = 1
$ finish() { condor_wait "$1.dagman.log" >/dev/null; await '' condor_q -af ClusterId; }
$ printf '#!/bin/sh\nwhile [ -e "$1.closed" ]; do sleep 0.1; done\necho "$*" >>trace\n[ ! -e "$1.broken" ]\n' >step.sh; chmod +x step.sh
$ printf 'executable = step.sh\narguments = $(JOB)\nuniverse = local\nqueue\n' >step.sub
$ mkdir x y; cp step.s* x; cp step.s* y
$ printf 'JOB a step.sub\nJOB b step.sub\nPARENT a CHILD b\n' >x/one.dag; printf 'JOB a step.sub\n' >y/two.dag
$ touch x/0.b.broken; condor_submit_dag -usedagdir x/one.dag y/two.dag >/dev/null; finish x/one.dag
$ cat x/trace y/trace; grep ^DONE x/one.dag_multi.rescue001
| 0.a
| 0.b
| 1.a
| DONE 0.a
| DONE 1.a
$ condor_history 1 -af JobBatchName ExitCode DAG_NodesTotal
| one.dag+1 1 3
$ echo 'DONE 0.b' | cat x/one.dag_multi.rescue001 - >x/one.dag_multi.rescue002; rm x/0.b.broken x/trace
$ condor_submit_dag -usedagdir -dorescuefrom 1 x/one.dag y/two.dag >/dev/null 2>&1; finish x/one.dag
$ cat x/trace y/trace; ls x/*rescue*
| 0.b
| 1.a
| x/one.dag_multi.rescue001
| x/one.dag_multi.rescue002.old
