# The tables and totals of a live queue, in which some jobs have left and some are yet to come.
% START = False
$ condor_q
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME      SUBMITTED   DONE   RUN    IDLE   HOLD  TOTAL JOB_IDS
| 
| Total for query: 0 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 0 suspended 
| Total for alice: 0 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 0 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 0 suspended
| 
$ condor_q -global
| All queues are empty
$ printf 'executable = /bin/sleep\narguments = 60\nqueue 3\n' | condor_submit -terse; condor_rm 1.1
| 1.0 - 1.2
| Job 1.1 marked for removal
$ printf 'executable = /bin/sleep\nhold = true\nbatch_name = parked\nqueue 2\n' | condor_submit -terse
| 2.0 - 2.1
$ printf 'executable = /bin/sleep\nmax_materialize = 2\nqueue 10\n' | condor_submit -terse
| 3.0 - 3.9
$ await '1.0 1.2 2.0 2.1 3.0 3.1' eval 'condor_q -af:j 1 | cut -d " " -f 1 | xargs'
$ condor_q
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME    SUBMITTED   DONE   RUN    IDLE   HOLD  TOTAL JOB_IDS
| alice ID: 1       <DATE+TIME>      1      _      2      _      3 1.0-2
| alice parked      <DATE+TIME>      _      _      _      2      2 2.0-1
| alice ID: 3       <DATE+TIME>      _      _      2      _     10 3.0-1
| 
| Total for query: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended 
| Total for alice: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q 1
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME    SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| alice ID: 1       <DATE+TIME>      1      _      2      3 1.0-2
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 2 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q 1.2 -nobatch
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
|  ID      OWNER            SUBMITTED     RUN_TIME ST PRI SIZE CMD
|    1.2   alice          <DATE+TIME>   0+00:0M:SS I  0    0.0 sleep 60
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q -allusers -totals
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| Total for query: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q -constraint 'ProcId == 0'
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME    SUBMITTED   DONE   RUN    IDLE   HOLD  TOTAL JOB_IDS
| alice ID: 1       <DATE+TIME>      _      _      1      _      3 1.0
| alice parked      <DATE+TIME>      _      _      _      1      2 2.0
| alice ID: 3       <DATE+TIME>      _      _      1      _     10 3.0
| 
| Total for query: 3 jobs; 0 completed, 0 removed, 2 idle, 0 running, 1 held, 0 suspended 
| Total for alice: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q -hold
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
|  ID      OWNER          HELD_SINCE  CODE/SUB HOLD_REASON
|    2.0   alice          <DATE+TIME>   15     submitted on hold at user's request
|    2.1   alice          <DATE+TIME>   15     submitted on hold at user's request
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 0 idle, 0 running, 2 held, 0 suspended 
| Total for alice: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q -hold-codes
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER          CODE/SUB    COUNT  OLDEST_JOB_ID HELD_SINCE  HOLD_REASON
| alice            15             2 2.0           <DATE+TIME> submitted on hold at user's request
$ condor_q -idle
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
|  ID      OWNER          UNIVERSE  CPUS MEMORY STARTS LAST_HOST
|    1.0   alice          Vanilla      1    128      0 undefined
|    1.2   alice          Vanilla      1    128      0 undefined
|    3.0   alice          Vanilla      1    128      0 undefined
|    3.1   alice          Vanilla      1    128      0 undefined
$ condor_q -run
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
|  ID      OWNER            SUBMITTED     RUN_TIME HOST(S)
$ condor_q bob
| 
| 
| -- Schedd: peer : <ADDRESS> @ <TIME>
| OWNER BATCH_NAME      SUBMITTED   DONE   RUN    IDLE   HOLD  TOTAL JOB_IDS
| 
| Total for query: 0 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 0 suspended 
| Total for all users: 6 jobs; 0 completed, 0 removed, 4 idle, 0 running, 2 held, 0 suspended
| 
$ condor_q -factory -af ClusterId JobsPresent JobsIdle JobMaterializeNextProcId
| 3 2 2 2
$ condor_q 1.0 -af ServerTime
| <NOW>
$ condor_q 1.0 -l -attributes ServerTime,Args
| Args = "60"
| ServerTime = <NOW>
| 
$ await 1 condor_history -af ProcId
$ condor_history
|  ID          OWNER            SUBMITTED   RUN_TIME   ST   COMPLETED CMD
| 1.1          alice          <DATE+TIME>   0+00:0M:SS X              sleep 60
$ condor_q -totals -af Jobs Idle Held AllusersJobs
| 6 4 2 6
| 
$ condor_status -schedd -af:j MyType
| Scheduler
