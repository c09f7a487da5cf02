# A cluster ends only when the text of executable changes.
% START = False
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cp run.sh other.sh
$ cat >job.sub <<'EOF'
> executable = $(name).sh
> queue name in run other
> executable = $(name).sh
> queue name in run
> executable = other.sh
> queue
> EOF
$ condor_submit job.sub 2>/dev/null
| Submitting job(s)....
| 3 job(s) submitted to cluster 1.
| 1 job(s) submitted to cluster 2.
$ condor_q -af:j Cmd
| 1.0 <DIR>/run.sh
| 1.1 <DIR>/other.sh
| 1.2 <DIR>/run.sh
| 2.0 <DIR>/other.sh
$ condor_submit -terse -single-cluster job.sub >/dev/null 2>&1; echo $?
| 1
$ condor_q -af ProcId | wc -l
| 4
