# A cluster stays in the batch of its first job, and a name's bytes are not cut.
$ job() { # job ID OWNER STATUS [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "User = \"$2@peer\"" "JobStatus = $3" \
>     'JobUniverse = 5' 'QDate = 1710000000' 'EnteredCurrentStatus = 1710003600' 'ServerTime = 1710010000' 'JobPrio = 0' \
>     'ImageSize = 2500' 'RemoteUserCpu = 0.0' 'RemoteWallClockTime = 0.0' 'Cmd = "/bin/sleep"' "${@:4}" ''
> }
$ table() { condor_q -jobads queue.ads "$@" | sed '/^Total for/s/ *$//'; }
$ { job 1.0 al 1; job 1.5 al 1; job 2.0 al 1 'Cmd = "/bin/x"'; job 10.0 christopher 2 'JobBatchName = "z"' 'TotalSubmitProcs = 1000000'; job 11.0 al 4 'TotalSubmitProcs = 2'; job 11.1 al 3 'TotalSubmitProcs = 2'; job 12.0 al 1 'JobBatchName = "Z"' 'TotalSubmitProcs = 1'; job 13.0 al 1 'JobBatchName = "z"' 'TotalSubmitProcs = 1'; job 14.0 al 1 'JobBatchName = "p"' 'TotalSubmitProcs = 3'; job 14.1 al 1 'JobBatchName = "q"' 'TotalSubmitProcs = 3';  job 14.2 al 1 'JobBatchName = "p"' 'TotalSubmitProcs = 3'; job 15.0 al 1 'JobBatchName = "z"' 'TotalSubmitProcs = 1' 'QDate = 1700000000'; } >queue.ads
$ table
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
| OWNER       BATCH_NAME    SUBMITTED   DONE   RUN    IDLE  TOTAL  JOB_IDS
| al          ID: 1        3/9  16:00      _      _      2       _ 1.0-5
| al          ID: 2        3/9  16:00      _      _      1       _ 2.0
| christopher z            3/9  16:00 999999      1      _ 1000000 10.0
| al          ID: 11       3/9  16:00      _      _      _       2 11.0-1
| al          Z            3/9  16:00      _      _      1       1 12.0
| al          z            3/9  16:00      _      _      2       2 13.0 ... 15.0
| al          p            3/9  16:00      _      _      3       3 14.0-2
| 
| Total for query: 12 jobs; 1 completed, 1 removed, 9 idle, 1 running, 0 held, 0 suspended
| 
$ table 14
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
| OWNER    BATCH_NAME    SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| al       p            3/9  16:00      _      _      3      3 14.0-2
| 
| Total for query: 3 jobs; 0 completed, 0 removed, 3 idle, 0 running, 0 held, 0 suspended
| 
$ { job 100000.0 alice 1 'TotalSubmitProcs = 20000'; job 100000.19999 alice 5 'TotalSubmitProcs = 20000'; job 9.0 alice 7 'JobBatchName = "an extremely long name for a batch that goes past the edge of things é"'; } >queue.ads
$ table 9
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
| OWNER BATCH_NAME                                                                 SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS
| alice an extremely long name for a batch that goes past the edge of things é   3/9  16:00      _      _      1      _ 9.0
| 
| Total for query: 1 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 1 suspended
| 
