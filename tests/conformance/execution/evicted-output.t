# Files saved at an eviction reach the next run, whose standard output starts afresh.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
$ cat >twice.sh <<'EOF'
> #!/bin/bash
> if [ -e saved ]; then echo "second run"; exit 0; fi
> echo "first run"; touch saved; echo up >"$1"
> while ((SECONDS < 300)); do sleep 0.2; done
> EOF
> chmod +x twice.sh
$ printf '%s\n' 'executable = twice.sh' "arguments = $PWD/up" 'should_transfer_files = YES' 'when_to_transfer_output = ON_EXIT_OR_EVICT' 'output = out' 'log = log' queue | condor_submit -terse
| 1.0 - 1.0
$ await up cat up; await 1 grep -c ^001 log
$ condor_vacate_job 1.0; condor_wait log; cat out
| Job 1.0 vacated
| All jobs done.
| second run
