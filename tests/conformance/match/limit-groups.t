# A limit named group.item takes its group's default size, and units may be fractions.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
% NUM_CPUS = 8
% CONCURRENCY_LIMIT_DEFAULT_db = 1
% DB.LARGE_LIMIT = 2
% HALF_LIMIT = 1
$ cat >gate.sh <<'EOF'
> #!/bin/bash
> echo "${CUDA_VISIBLE_DEVICES-unset} ${_CONDOR_AssignedGPUs-unset} ${_CONDOR_AssignedPorts-unset}" >"saw.$1"
> until [ -e "go.$1" ] || ((SECONDS > 300)); do sleep 0.2; done
> EOF
> chmod +x gate.sh
$ printf 'executable = gate.sh\narguments = $(Cluster)\nlog = log.$(Cluster)\n' >job.sub
$ running() { condor_q -constraint 'JobStatus == 2' -af:j ConcurrencyLimits | paste -sd,; }
$ condor_submit -terse job.sub concurrency_limits=db.small -queue 2
| 1.0 - 1.1
$ condor_submit -terse job.sub concurrency_limits=db.large -queue 3
| 2.0 - 2.2
$ condor_submit -terse job.sub concurrency_limits=half:0.5 -queue 3
| 3.0 - 3.2
$ await '1.0 db.small,2.0 db.large,2.1 db.large,3.0 half:0.5,3.1 half:0.5' running
$ touch go.4; condor_submit -terse job.sub -queue 1; condor_wait log.4
| 4.0 - 4.0
| All jobs done.
$ condor_q -constraint 'JobStatus == 1' -af:j NumJobStarts
| 1.1 0
| 2.2 0
| 3.2 0
