# queue ... from TABLE takes its variables from a header row.
% START = False
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cat >runs.csv <<'EOF'
> name, size,note
> first run, 2 ,a, b
> second,3
> EOF
$ cat >job.sub <<'EOF'
> executable = run.sh
> +Got = "[$(name)][$(size)][$(note)] $(Row)"
> queue 2 from table runs.csv
> EOF
$ condor_submit job.sub 2>/dev/null
| Submitting job(s)....
| 4 job(s) submitted to cluster 1.
$ condor_q -af:j Got
| 1.0 [first run][2][a, b] 0
| 1.1 [first run][2][a, b] 0
| 1.2 [second][3][] 1
| 1.3 [second][3][] 1
$ printf 'a b\037c, d\n' >unit.txt; printf 'executable = run.sh\n+Got = "[$(x)][$(y)]"\nqueue x, y from unit.txt\n' | condor_submit -terse
| 2.0 - 2.0
$ condor_q 2 -af Got
| [a b][c, d]
