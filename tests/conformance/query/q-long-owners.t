# An owner that outgrows its column, and tables that -wide does not cut.
$ job() { # job ID OWNER STATUS [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "User = \"$2@peer\"" "JobStatus = $3" \
>     'JobUniverse = 5' 'QDate = 1710000000' 'EnteredCurrentStatus = 1710003600' 'ServerTime = 1710010000' 'JobPrio = 0' \
>     'ImageSize = 2500' 'RemoteUserCpu = 0.0' 'RemoteWallClockTime = 0.0' 'Cmd = "/bin/sleep"' "${@:4}" ''
> }
$ table() { condor_q -jobads queue.ads "$@" | sed '/^Total for/s/ *$//'; }
$ { job 1.0 alice 2 'ShadowBday = 1710006000' 'RemoteHost = "slot1@n1.example.org"' 'RemoteUserCpu = 100.0' 'RemoteSysCpu = 20.0' 'RemoteWallClockTime = 500.0' 'CommittedTime = 400' 'BytesSent = 5000.0' 'BytesRecvd = 3000000.0' 'NumJobStarts = 2' 'MemoryUsage = 120' 'RequestCpus = 2' 'RequestMemory = 2048' 'JobCurrentStartDate = 1710006000' 'TotalSubmitProcs = 8'
> job 1.1 alice 6 'ShadowBday = 1710006000' 'RemoteHost = "slot2@n1.example.org"' 'TransferringOutput = true' 'BytesSent = 0.0' 'BytesRecvd = 1024.0' 'TotalSubmitProcs = 8'
> job 1.2 alice 7 'ShadowBday = 1710006000' 'RemoteHost = "slot3@n1.example.org"' 'LastSuspensionTime = 1710008000' 'TotalSubmitProcs = 8'
> job 1.3 alice 2 'TransferringInput = true' 'TransferQueued = true' 'TotalSubmitProcs = 8' 'BytesSent = 0.0' 'BytesRecvd = 0.0' 'NumJobStarts = 0'
> job 1.4 alice 4 'RemoteWallClockTime = 3000.0' 'LastRemoteWallClockTime = 2000.0' 'TotalSubmitProcs = 8' 'BytesSent = 1e10' 'BytesRecvd = 1e6' 'NumJobStarts = 1' 'CommittedTime = 3000' 'RemoteUserCpu = 1500.0'
> job 1.5 alice 3 'RemoteWallClockTime = 3000.0' 'LastRemoteWallClockTime = 2000.0' 'TotalSubmitProcs = 8'
> job 1.6 alice 1 'RemoteWallClockTime = 3000.0' 'LastRemoteWallClockTime = 2000.0' 'LastRemoteHost = "slot1@n2"' 'NumShadowStarts = 3' 'RequestCpus = 1' 'RequestMemory = ifThenElse(MemoryUsage =!= undefined, MemoryUsage, (ImageSize + 1023) / 1024)' 'RequestGpus = 1' 'TotalSubmitProcs = 8'
> job 2.0 averyveryverylongusername 5 'HoldReason = "Error from slot1@n1: a very long reason that goes on and on beyond the eighty columns of a terminal"' 'HoldReasonCode = 13' 'HoldReasonSubCode = 2' 'JobPrio = -1000' 'NiceUser = true'
> job 3.0 bob 2 'JobUniverse = 12' 'ShadowBday = 1710009000' 'JobDescription = "my job"' 'ImageSize = 50000000'
> job 4.0 bob 1 'JobUniverse = 7' 'Args = "a"' 'Arguments = "b"'
> job 5.0 bob 1 'JobUniverse = 11' 'Cmd = "rel/path"' 'JobPrio = 12345' 'AccountingGroup = "g.bob"'
> job 6.0 bob 1 'WantDocker = true' 'DockerImage = "debian"' 'Cmd = ""' 'JobBatchName = ""'
> job 7.0 bob 5 'JobBatchId = "b1"'; job 8.0 bob 1 'JobBatchId = "b1"' 'QDate = 1700000000'
> } >queue.ads
$ table -nobatch
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
|  ID      OWNER            SUBMITTED     RUN_TIME ST PRI   SIZE    CMD
|    1.0   alice           3/9  16:00   0+01:06:40 R  0       120.0 sleep
|    1.1   alice           3/9  16:00   0+01:06:40  > 0         2.4 sleep
|    1.2   alice           3/9  16:00   0+01:06:40 S  0         2.4 sleep
|    1.3   alice           3/9  16:00   0+00:0M:SS <q 0         2.4 sleep
|    1.4   alice           3/9  16:00   0+00:0M:SS C  0         2.4 sleep
|    1.5   alice           3/9  16:00   0+00:0M:SS X  0         2.4 sleep
|    1.6   alice           3/9  16:00   0+00:33:20 I  0         2.4 sleep
|    2.0   averyveryveryl  3/9  16:00   0+00:0M:SS H  -1000     2.4 sleep
|    3.0   bob             3/9  16:00   0+00:16:40 R  0     48828.1 (my job)
|    4.0   bob             3/9  16:00   0+00:0M:SS I  0         2.4 sleep b
|    5.0   bob             3/9  16:00   0+00:0M:SS I  12345     2.4 path
|    6.0   bob             3/9  16:00   0+00:0M:SS I  0         2.4
|    7.0   bob             3/9  16:00   0+00:0M:SS H  0         2.4 sleep
|    8.0   bob            11/14 22:13   0+00:0M:SS I  0         2.4 sleep
| 
| Total for query: 13 jobs; 1 completed, 1 removed, 4 idle, 4 running, 2 held, 1 suspended
| 
$ table -hold -wide:80
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
|  ID      OWNER          HELD_SINCE  CODE/SUB HOLD_REASON
|    2.0   averyveryveryl  3/9  17:00   13/2   Error from slot1@n1: a very long reason that goes on and on beyond the eighty columns of a terminal
|    7.0   bob             3/9  17:00 ?        undefined
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 0 idle, 0 running, 2 held, 0 suspended
| 
$ table -io
| 
| 
| -- Jobads: queue.ads @ 03/09/24 18:46:40
|  ID      OWNER          RUNS ST  INPUT                 OUTPUT  RATE      MISC
|    1.1   alice          ?     > 1024.0                0.0         1024.0 5
|    1.3   alice             0 <q 0.0                   0.0            0.0 5
| 
| Total for query: 2 jobs; 0 completed, 0 removed, 0 idle, 2 running, 0 held, 0 suspended
| 
