# A job whose streams or initial directory are gone is held without having started.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
$ mkdir results home; echo words >stdin; printf 'executable = /bin/cat\nhold = true\nlog = log.$(Cluster)\n' >job.sub
$ for extra in input=stdin output=results/out initialdir=home; do condor_submit -terse job.sub $extra -queue 1; done
| 1.0 - 1.0
| 2.0 - 2.0
| 3.0 - 3.0
$ rm -r results home stdin; condor_release -all
| All jobs have been released
$ await $'8\n7\n14' condor_q -af HoldReasonCode
$ condor_q -af:j HoldReasonSubCode NumJobStarts NumSystemHolds
| 1.0 2 0 0
| 2.0 2 0 0
| 3.0 2 0 0
$ for n in 1 2; do await 1 grep -c ^012 log.$n; grep -E '^0' log.$n | cut -c1-3 | grep -v 006 | xargs; done
| 000 013 021 004 012
| 000 013 021 004 012
