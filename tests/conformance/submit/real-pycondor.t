# pycondor refers to a macro from its own definition, and repeats queue.
% START = False
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cat >job.sub <<'EOF'
> universe = vanilla
> executable = run.sh
> request_memory = 1GB
> getenv = False
> job_name = $(job_name)
> output = $(job_name).output
> arguments = --n 1
> queue 2
> arguments = --n 2
> job_name = second
> queue
> arguments =
> queue
> EOF
$ condor_submit job_name=first job.sub 2>/dev/null
| Submitting job(s)....
| 4 job(s) submitted to cluster 1.
$ condor_q -af:j Out
| 1.0 first.output
| 1.1 first.output
| 1.2 second.output
| 1.3 second.output
$ condor_q 1.0 1.2 -af Args
| --n 1
| --n 2
