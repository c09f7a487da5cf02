# SUSPEND stops a running job where it is, and CONTINUE lets it go on.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
% POLLING_INTERVAL = 1
% WANT_SUSPEND = True
% SUSPEND = time() - JobStart > 2 && time() - JobStart < 6
% CONTINUE = time() - JobStart >= 7
$ cat >gate.sh <<'EOF'
> #!/bin/bash
> echo "${CUDA_VISIBLE_DEVICES-unset} ${_CONDOR_AssignedGPUs-unset} ${_CONDOR_AssignedPorts-unset}" >"saw.$1"
> until [ -e "go.$1" ] || ((SECONDS > 300)); do sleep 0.2; done
> EOF
> chmod +x gate.sh
$ printf 'executable = gate.sh\narguments = $(Cluster)\nlog = log.$(Cluster)\n' >job.sub
$ condor_submit -terse job.sub -queue 1
| 1.0 - 1.0
$ await 1 grep -c '^011' log.1
$ touch go.1; condor_wait log.1
| All jobs done.
$ grep -E '^0(0[0145]|1[01]) ' log.1 | cut -c1-3
| 000
| 001
| 010
| 011
| 005
