# Without WANT_VACATE an evicted job gets no signal; KILL ends one that ignores it.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
% POLLING_INTERVAL = 1
% PREEMPT = TotalJobRunTime > 2
% WANT_HOLD = TARGET.Way == "hold"
% WANT_VACATE = TARGET.Way != "sudden"
% KILL = TARGET.Way == "deaf" && time() - EnteredCurrentActivity > 1
% NUM_CPUS = 3
$ cat >stay.sh <<'EOF'
> #!/bin/bash
> [ "$1" = hold ] || trap "touch signalled.$1" TERM
> [ -e "tried.$1" ] && exit 0
> touch "tried.$1"
> while ((SECONDS < 300)); do sleep 0.2; done
> EOF
> chmod +x stay.sh
$ printf 'executable = stay.sh\narguments = $(way)\nlog = $(way).log\n+Way = "$(way)"\nqueue way in (sudden deaf hold)\n' | condor_submit -terse
| 1.0 - 1.2
$ condor_wait sudden.log; condor_wait deaf.log; test -e signalled.sudden
| All jobs done.
| All jobs done.
? 1
$ await 1 grep -c ^012 hold.log; grep ^0 hold.log | cut -c1-3 | grep -v 006 | xargs
| 000 001 021 004 012
