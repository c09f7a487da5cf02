# Which PRINTAS functions widen a column or align right, and continued lines.
$ job() { # job ID OWNER STATUS [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "User = \"$2@peer\"" "JobStatus = $3" \
>     'JobUniverse = 5' 'QDate = 1710000000' 'EnteredCurrentStatus = 1710003600' 'ServerTime = 1710010000' 'JobPrio = 0' \
>     'ImageSize = 2500' 'RemoteUserCpu = 0.0' 'RemoteWallClockTime = 0.0' 'Cmd = "/bin/sleep"' "${@:4}" ''
> }
$ table() { condor_q -jobads queue.ads "$@" | sed '/^Total for/s/ *$//'; }
$ { job 70.0 alice 2 'RequestMemory = 2048' 'DiskUsage = 1500000' 'Dept = "Physics"' 'ShadowBday = 1710006000' 'Score = 0.256'
>   job 70.1 alice 1 'RequestMemory = 512' 'DiskUsage = 40' 'Dept = "Oceanography"' 'Score = 12.0' 'Args = "30"'
>   job 71.0 bob 5 'RequestMemory = 65536' 'DiskUsage = 2500' 'Score = 3.14159'
> } >queue.ads
$ p() { printf '%s\n' 'SELECT NOTITLE' "$@" >f.cpf; table -pr f.cpf; }
$ p 'RequestMemory AS LONGHEADINGXXXXXXX PRINTF %T' 'QDate AS LONGHEADINGXXXXXXX PRINTF %Y' 'QDate WIDTH -16 PRINTAS QDATE' 'QDate WIDTH -16 PRINTAS DATE' 'RequestMemory WIDTH -16 PRINTAS RUNTIME'  'RequestMemory WIDTH -16 PRINTAS READABLE_MB' 'RequestMemory WIDTH -16 PRINTAS MEMORY_USAGE' 'RequestMemory WIDTH -16 PRINTF %d' 'RequestMemory WIDTH 16 PRINTF %-4d' ProcId
| LONGHEADINGXXXXXXX LONGHEADINGXXXXXXX QDate            QDate            RequestMemory    RequestMemory    RequestMemory    RequestMemory    RequestMemory    ProcId
|         0+00:34:08         3/9  16:00  3/9  16:00       3/9  16:00        0+00:34:08     2.0 GB                        2.4             2048             2048 0     
|         0+00:08:32         3/9  16:00  3/9  16:00       3/9  16:00        0+00:08:32     512.0 MB                      2.4              512             512  1     
|         0+18:12:16         3/9  16:00  3/9  16:00       3/9  16:00        0+18:12:16     64.0 GB                       2.4            65536            65536 0     
$ p 'QDate AS D WIDTH AUTO PRINTAS DATE' 'RequestMemory AS M WIDTH AUTO PRINTAS READABLE_MB' 'JobUniverse AS U WIDTH AUTO PRINTAS JOB_UNIVERSE' 'QDate AS Q PRINTAS QDATE' ProcId
| D M U Q           ProcId
|  3/9  16:00 2.0 GB Vanilla  3/9  16:00 0     
|  3/9  16:00 512.0 MB Vanilla  3/9  16:00 1     
|  3/9  16:00 64.0 GB  Vanilla  3/9  16:00 0     
$ p 'Owner AS \' '  WHO # a comment' 'ProcId AS ""' 'QDate WIDTH -14 PRINTAS CPU_TIME' 'Dept WIDTH 0'
| WHO   ProcId QDate          Dept
| alice 0          0+01:06:40 Physics
| alice 1          0+00:0M:SS Oceanography
| bob   0          0+00:0M:SS undefined
