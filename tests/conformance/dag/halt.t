# A halt file lets queued jobs and their POST scripts finish; the DAG then fails with a rescue file.
% DAGMAN_USER_LOG_SCAN_INTERVAL = 1
% DAGMAN_QUEUE_UPDATE_INTERVAL = 1
$ finish() { condor_wait "$1.dagman.log" >/dev/null; await '' condor_q -af ClusterId; }
$ printf '#!/bin/sh\nwhile [ -e "$1.closed" ]; do sleep 0.1; done\necho "$*" >>trace\n[ ! -e "$1.broken" ]\n' >step.sh; chmod +x step.sh
$ printf 'executable = step.sh\narguments = $(JOB)\nuniverse = local\nqueue\n' >step.sub
$ printf 'JOB first step.sub\nJOB second step.sub\nSCRIPT POST first step.sh post\nSCRIPT PRE second step.sh pre\nPARENT first CHILD second\n' >h.dag
$ touch first.closed h.dag.halt; condor_submit_dag h.dag >/dev/null
$ await 2 condor_q -const 'DAGNodeName == "first"' -af JobStatus
$ touch h.dag.halt; await 6 condor_q 1 -af DAG_Status
$ rm first.closed; finish h.dag; cat trace
| first
| post
$ condor_history 1 -af ExitCode DAG_Status DAG_NodesDone
| 1 6 1
$ grep ^DONE h.dag.rescue001
| DONE first
$ condor_submit_dag h.dag | grep -v '^---'
| Submitting job(s).
| 1 job(s) submitted to cluster 3.
| 
| Running rescue DAG 1
| File for submitting this DAG to HTCondor           : h.dag.condor.sub
| Log of DAGMan debugging messages                   : h.dag.dagman.out
| Log of HTCondor library output                     : h.dag.lib.out
| Log of HTCondor library error messages             : h.dag.lib.err
| Log of the life of condor_dagman itself            : h.dag.dagman.log
| 
$ finish h.dag; cat trace
| first
| post
| pre
| second
