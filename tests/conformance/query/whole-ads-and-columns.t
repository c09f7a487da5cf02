# Whole ads together with -af or -format.
$ cat >queue.ads <<'EOF'
> ProcId = 0
> ClusterId = 3
> Owner = "alice"
> cpus = 4
> Load = 0.75
> Whole = 2.0
> Done = false
> Nothing = undefined
> Note = "a <b> & \"c\" in x/y\z"
> Requirements = (TARGET.Memory >= 1024) && Arch == "X86_64"
> Files = {"in.txt", 2, 1.5}
> Gpu = [Model = "T4"]
>
> ClusterId = 3
> ProcId = 1
> Owner = "alice"
> cpus = 2 * 4
> EOF
$ q() { condor_q -jobads queue.ads "$@"; }
$ q -json -format '%s\n' Owner
| [
| {
|   "ClusterId": 3,
|   "Owner": "alice",
|   "ProcId": 0
| }
| ,
| {
|   "ClusterId": 3,
|   "Owner": "alice",
|   "ProcId": 1
| }
| ]
$ q -xml -json -attributes Owner
! Error: Cannot print as both XML and JSON
? 1
$ q -long:new -attributes Absent
| {
| [  ]
| ,
| [  ]
| }
$ past() { # past ID OWNER STATUS ENDED [ATTRIBUTE...]: one record of a history file
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "JobStatus = $3" "CompletionDate = $4" "${@:5}" \
>     "*** Offset = 0 ClusterId = ${1%.*} ProcId = ${1#*.} Owner = \"$2\" CompletionDate = $4"
> }
$ { past 5.0 alice 4 1710000600 'QDate = 1710000000' 'RemoteWallClockTime = 540.0' 'ExitCode = 0' 'Cmd = "/bin/sleep"' 'Args = "540"'
>   past 6.0 bob 4 1710004000 'QDate = 1710000100' 'RemoteWallClockTime = 3725.0' 'ExitCode = 1' 'Cmd = "/home/bob/fit.sh"' 'Arguments = "--order 3"'
>   past 5.2 alice 4 1710005000 'QDate = 1710000000' 'RemoteWallClockTime = 12.0' 'ExitCode = 2' 'Cmd = "/bin/sleep"' 'Args = "x"'
>   past 5.1 alice 3 0 'QDate = 1710000000' 'RemoteWallClockTime = 0.0' 'Cmd = "/bin/sleep"' 'RemoveReason = "via condor_rm (by user alice)"'
>   past 118.0 carol 4 1710200000 'QDate = 1710007000' 'RemoteWallClockTime = 190000.0' 'ExitCode = 0' 'Cmd = "/opt/sim"' 'RequestMemory = 2 * 1024'
> } >history
$ h() { condor_history -file history "$@"; }
$ h 6 -l -af Owner
| Owner = "bob"
| 
$ cp history history.20240101T000000; condor_history -search history -af:j Owner
| 118.0 carol
| 5.1 alice
| 5.2 alice
| 6.0 bob
| 5.0 alice
| 118.0 carol
| 5.1 alice
| 5.2 alice
| 6.0 bob
| 5.0 alice
$ condor_history -search ./history -forwards -af:j Owner
| 5.0 alice
| 6.0 bob
| 5.2 alice
| 5.1 alice
| 118.0 carol
| 5.0 alice
| 6.0 bob
| 5.2 alice
| 5.1 alice
| 118.0 carol
