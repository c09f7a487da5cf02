# Batches of DAGs, sub-DAGs and nodes without their DAG, and columns that outgrow their widths.
$ job() { # job ID OWNER STATUS [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "JobStatus = $3" "JobUniverse = 5" "QDate = 1710000000" \
>     "EnteredCurrentStatus = 1710003600" "ServerTime = 1710010000" "JobPrio = 0" "ImageSize = 2500" "RemoteUserCpu = 0.0" 'Cmd = "/bin/sleep"' "${@:4}" ""
> }
$ table() { condor_q -jobads queue.ads "$@" | tail -n +4; }
$ { job 1.0 al 2 JobUniverse=7 DAG_NodesTotal=5 DAG_NodesDone=1; job 2.0 al 1 DAGManJobId=1 'DAGNodeName="a_very_long_node_name"'
>   job 3.0 al 2 JobUniverse=7 DAGManJobId=1 DAG_NodesTotal=4 DAG_NodesDone=2 'DAGNodeName="inner"'; job 4.0 al 5 DAGManJobId=3 'DAGNodeName="B"'
>   job 5.0 al 1 DAGManJobId=99 'DAGNodeName="orphan"'; job 6.0 al 5 JobUniverse=7 TotalSubmitProcs=1
>   job 7.0 al 3 TotalSubmitProcs=6; job 7.1 al 4 TotalSubmitProcs=6; job 7.2 al 6 TotalSubmitProcs=6; job 7.3 al 7 TotalSubmitProcs=6
>   job 8.0 a_very_long_user_name 1 TotalSubmitProcs=1234567; job 9.0 al 1 TotalSubmitProcs=10 JobMaterializeNextProcId=5
>   job 10.0 al 1 'JobBatchName="a batch name that is far too long for any terminal"'
> } >queue.ads
$ table
| OWNER                 BATCH_NAME                                            SUBMITTED   DONE    RUN    IDLE   HOLD  TOTAL  JOB_IDS
| al                    DAG: 1                                               3/9  16:00       3      _      1      1       9 2.0 ... 4.0
| al                    NODE: orphan                                         3/9  16:00       _      _      1      _       _ 5.0
| al                    DAG: 6                                               3/9  16:00       _      _      _      _       1 0.0
| al                    ID: 7                                                3/9  16:00       2      1      1      _       6 7.0-3
| a_very_long_user_name ID: 8                                                3/9  16:00 1234566      _      1      _ 1234567 8.0
| al                    ID: 9                                                3/9  16:00       4      _      1      _      10 9.0
| al                    a batch name that is far too long for any terminal   3/9  16:00       _      _      1      _       _ 10.0
| 
| Total for query: 10 jobs; 1 completed, 1 removed, 5 idle, 1 running, 1 held, 1 suspended                                                   
| 
$ table 2
| OWNER    BATCH_NAME                     SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| al       NODE: a_very_long_node_name   3/9  16:00      _      _      1      _ 2.0
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended                                                   
| 
$ table 10 -wide:100
| OWNER    BATCH_NAME                                    SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_ID
| al       a batch name that is far too long for any    3/9  16:00      _      _      1      _ 10.0
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 1 idle, 0 running, 0 held, 0 suspended                                                   
| 
$ table -dag -nobatch -constraint 'ClusterId < 7'
|  ID      OWNER/NODENAME      SUBMITTED     RUN_TIME ST PRI SIZE CMD
|    1.0   al                 3/9  16:00   0+00:0M:SS R  0    2.4 sleep
|    2.0    |-a_very_long_no  3/9  16:00   0+00:0M:SS I  0    2.4 sleep
|    3.0    |-inner           3/9  16:00   0+00:0M:SS R  0    2.4 sleep
|    4.0     |-B              3/9  16:00   0+00:0M:SS H  0    2.4 sleep
|    5.0   |-orphan           3/9  16:00   0+00:0M:SS I  0    2.4 sleep
|    6.0   al                 3/9  16:00   0+00:0M:SS H  0    2.4 sleep
| 
| Total for query: 3 jobs; 0 completed, 0 removed, 2 idle, 0 running, 1 held, 0 suspended                                                   
| 
$ { job 1.0 al 1 MemoryUsage=350 LastRemoteWallClockTime=4000.0; job 2.0 al 2 JobPrio=12345 TransferringInput=true TransferQueued=true
>   job 3.1000 al 2 MemoryUsage=123456 TransferringOutput=true TransferQueued=true
>   job 4.0 al 5 HoldReasonCode=15 'HoldReason="first"'; job 4.1 al 5 HoldReasonCode=15 'HoldReason="second"'
> } >queue.ads
$ table -nobatch 1 2
|  ID      OWNER            SUBMITTED     RUN_TIME ST PRI   SIZE CMD
|    1.0   al              3/9  16:00   0+01:06:40 I  0     350. sleep
|    2.0   al              3/9  16:00   0+00:0M:SS <q 12345  2.4 sleep
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 1 idle, 1 running, 0 held, 0 suspended                                                   
| 
$ table -nobatch 1 3
|  ID       OWNER            SUBMITTED     RUN_TIME ST PRI SIZE     CMD
|    1.0    al              3/9  16:00   0+01:06:40 I  0      350.0 sleep
|    3.1000 al              3/9  16:00   0+00:0M:SS q> 0   123456.0 sleep
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 1 idle, 1 running, 0 held, 0 suspended                                                   
| 
$ table -hold
|  ID      OWNER          HELD_SINCE  CODE/SUB HOLD_REASON
|    4.0   al              3/9  17:00   15     first
|    4.1   al              3/9  17:00   15     second
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 0 idle, 0 running, 2 held, 0 suspended                                                   
| 
$ table -hold-codes
| OWNER          CODE/SUB    COUNT  OLDEST_JOB_ID HELD_SINCE  HOLD_REASON
| al               15             2 4.0            3/9  17:00 first
