# A live DAG with a finished node, a queued node and a sub-DAG.
$ printf 'executable = /bin/true\nuniverse = local\nqueue\n' >quick.sub
$ printf 'executable = /bin/sleep\nrequirements = false\nqueue\n' >idle.sub
$ printf 'JOB A idle.sub\nJOB B idle.sub\nPARENT A CHILD B\n' >inner.dag
$ printf 'JOB first quick.sub\nSUBDAG EXTERNAL sub inner.dag\nPARENT first CHILD sub\n' >outer.dag
$ condor_submit_dag outer.dag >/dev/null
$ await '1 2 0 2' eval 'condor_q -const JobUniverse==7 -af DAG_NodesDone DAG_NodesTotal | xargs'; await A condor_q 4 -af DAGNodeName
$ condor_q
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME     SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| alice outer.dag+1  <DATE+TIME>      1      _      1      4 4.0
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended 
| Total for alice: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended
| 
$ condor_q 1
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME     SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| alice outer.dag+1  <DATE+TIME>      1      _      1      4 4.0
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended
| 
$ condor_q 4
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME     SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| alice outer.dag+1  <DATE+TIME>      _      _      1      _ 4.0
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended
| 
$ condor_q -dag -nobatch | cut -c 1-26 | grep '^ '
|  ID      OWNER/NODENAME   
|    1.0   alice            
|    3.0    |-sub           
|    4.0     |-A            
$ condor_q 1 -af:j JobStatus
| 1.0 2
$ condor_q 1 -dag -af:j JobStatus
| 1.0 2
| 3.0 2
| 4.0 1
$ condor_q -run | grep -c ' peer$'
| 2
