# The whole ad of a grid job for Slurm, which gets no default requests.
% START = False
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cat >job.sub <<'EOF'
> universe = grid
> grid_resource = batch slurm
> executable = run.sh
> batch_queue = debug
> batch_runtime = 30 * 60
> batch_extra_submit_args = --constraint=fast --exclusive
> request_cpus = 8
> output = out
> hold = true
> queue
> EOF
$ condor_submit job.sub 2>/dev/null
| Submitting job(s).
| 1 job(s) submitted to cluster 1.
$ condor_q 1.0 -long -attributes JobUniverse,GridResource,BatchQueue,BatchRuntime,BatchExtraSubmitArgs,RequestCpus,RequestMemory,RequestDisk,Requirements,KillSig,JobLeaseDuration
| BatchExtraSubmitArgs = "--constraint=fast --exclusive"
| BatchQueue = "debug"
| BatchRuntime = 30 * 60
| GridResource = "batch slurm"
| JobUniverse = 9
| KillSig = "SIGTERM"
| RequestCpus = 8
| Requirements = true
| 
