# use template reads lines from the configuration.
% START = False
% SUBMIT_TEMPLATE_NAMES = Big
% SUBMIT_TEMPLATE_Big @=end
% request_cpus = $(1:2)
% size = big
% @end
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cat >job.sub <<'EOF'
> executable = run.sh
> use template : Big(4)
> arguments = $(size)
> queue
> EOF
$ condor_submit job.sub 2>/dev/null
| Submitting job(s).
| 1 job(s) submitted to cluster 1.
$ condor_q -af RequestCpus Args
| 4 big
