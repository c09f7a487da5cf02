# -dag with -run or -idle lists the tree.
$ job() { # job ID OWNER STATUS [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "User = \"$2@peer\"" "JobStatus = $3" \
>     'JobUniverse = 5' 'QDate = 1710000000' 'EnteredCurrentStatus = 1710003600' 'ServerTime = 1710010000' 'JobPrio = 0' \
>     'ImageSize = 2500' 'RemoteUserCpu = 0.0' 'RemoteWallClockTime = 0.0' 'Cmd = "/bin/sleep"' "${@:4}" ''
> }
$ table() { condor_q -jobads queue.ads "$@" | sed '/^Total for/s/ *$//'; }
$ d() { job "$1" alice "$2" 'JobUniverse = 7' 'Cmd = "/usr/bin/condor_dagman"' 'ShadowBday = 1710006000' 'TotalSubmitProcs = 1' "${@:3}"; }
$ n() { job "$1" alice "$2" "DAGManJobId = $3" "DAGNodeName = \"$4\"" 'TotalSubmitProcs = 1' "${@:5}"; }
$ B=('JobBatchName = "o.dag+1"' 'JobBatchId = "1.0"')
$ { d 1.0 2 "${B[@]}" 'DAG_NodesTotal = 5' 'DAG_NodesDone = 1' 'DAG_NodesFailed = 1'; n 2.0 2 1 A "${B[@]}"; d 3.0 2 "${B[@]}" 'DAGManJobId = 1' 'DAGNodeName = "inner"' 'DAG_NodesTotal = 3' 'DAG_NodesDone = 2'; job 4.0 alice 1; n 5.0 5 3 a_very_long_node_name_here "${B[@]}" 'HoldReason = "x"'; n 6.0 1 1 C "${B[@]}"; d 7.0 1 'JobBatchName = "w.dag+7"'; n 9.0 1 8 orphan 'JobBatchName = "gone.dag+8"' 'JobBatchId = "8.0"'; n 10.0 1 8 orphan2 'JobBatchName = "gone.dag+8"' 'JobBatchId = "8.0"'; d 11.0 5 'DAG_NodesTotal = 2'; n 12.0 2 11 X 'JobBatchName = "own"'; } >queue.ads
$ table -dag -run
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
|  ID      OWNER/NODENAME      SUBMITTED     RUN_TIME ST PRI SIZE CMD
|    1.0   alice              3/9  16:00   0+01:06:40 R  0    2.4 condor_dagman
|    2.0    |-A               3/9  16:00   0+00:0M:SS R  0    2.4 sleep
|    3.0    |-inner           3/9  16:00   0+01:06:40 R  0    2.4 condor_dagman
|   12.0   |-X                3/9  16:00   0+00:0M:SS R  0    2.4 sleep
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 0 idle, 2 running, 0 held, 0 suspended
| 
$ table -dag -idle
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
|  ID      OWNER/NODENAME      SUBMITTED     RUN_TIME ST PRI SIZE CMD
|    4.0   alice              3/9  16:00   0+00:0M:SS I  0    2.4 sleep
|    6.0   |-C                3/9  16:00   0+00:0M:SS I  0    2.4 sleep
|    7.0   alice              3/9  16:00   0+00:0M:SS I  0    2.4 condor_dagman
|    9.0   |-orphan           3/9  16:00   0+00:0M:SS I  0    2.4 sleep
|   10.0   |-orphan2          3/9  16:00   0+00:0M:SS I  0    2.4 sleep
| 
| Total for query: 4 jobs; 0 completed, 0 removed, 4 idle, 0 running, 0 held, 0 suspended
| 
