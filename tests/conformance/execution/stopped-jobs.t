# What a job's ad and log say of its end, when it ends by itself and when it is stopped.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
$ cat >end.sh <<'EOF'
> #!/bin/bash
> case $1 in die) kill -KILL $$ ;; exit) exit 3 ;; trap) trap 'exit 7' TERM ;; esac
> echo up >"up.$1"
> while ((SECONDS < 300)); do sleep 0.2; done
> EOF
> chmod +x end.sh
$ printf 'executable = end.sh\narguments = $(how)\nlog = log.$(Cluster)\n' >job.sub
$ for how in exit die trap plain; do condor_submit -terse job.sub how=$how -queue 1; done; condor_submit -terse job.sub how=exit universe=local -queue 1
| 1.0 - 1.0
| 2.0 - 2.0
| 3.0 - 3.0
| 4.0 - 4.0
| 5.0 - 5.0
$ await $'up\nup' cat up.trap up.plain; await 1 grep -c ^001 log.3; await 1 grep -c ^001 log.4
$ condor_rm 3 4 >/dev/null; await '' condor_q -af ClusterId
$ condor_history -af:j JobStatus ExitBySignal ExitCode ExitSignal ToE.How ToE.ExitCode ExitReason | sort
| 1.0 4 false 3 undefined OF_ITS_OWN_ACCORD 3 undefined
| 2.0 4 true undefined 9 OF_ITS_OWN_ACCORD undefined died on signal 9 (Killed)
| 3.0 3 false 7 undefined undefined undefined undefined
| 4.0 3 true undefined 15 undefined undefined died on signal 15 (Terminated)
| 5.0 4 false 3 undefined undefined undefined undefined
$ condor_wait log.1; condor_wait log.5; grep -c 'own accord' log.1 log.5
| All jobs done.
| All jobs done.
| log.1:1
| log.5:0
