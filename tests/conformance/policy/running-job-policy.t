# The policy of a running job sees the present run in RemoteWallClockTime, and logs no eviction.
% PERIODIC_EXPR_INTERVAL = 1
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
$ printf 'executable = /bin/sleep\nlog = log.$(Cluster)\n' >job.sub
$ codes() { grep -E '^[0-9]{3} ' "$1" | cut -c1-3 | grep -v 006 | paste -sd' '; }
$ condor_submit -terse job.sub arguments=300 'periodic_remove = (RemoteWallClockTime - CumulativeSuspensionTime) > 2' -queue 1
| 1.0 - 1.0
$ condor_submit -terse job.sub arguments=2 'on_exit_hold = RemoteWallClockTime >= 2' -queue 1
| 2.0 - 2.0
$ condor_submit -terse job.sub arguments=0 'periodic_remove = ExitCode =?= 0' -queue 1
| 3.0 - 3.0
$ condor_wait -wait 60 log.1; condor_wait -wait 60 log.3; await 1 grep -c '^012' log.2
| All jobs done.
| All jobs done.
$ codes log.1; codes log.2; codes log.3
| 000 001 009
| 000 001 012
| 000 001 009
