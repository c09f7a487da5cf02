# A sweep over two parameters, computed from the proc number.
% START = False
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cat >job.sub <<'EOF'
> executable = run.sh
> rates = 0.1, 0.01, 0.001
> row = $(Process) / 3
> column = $(Process) % 3
> rate = $CHOICE(column, rates)
> memory = 512 * ($INT(row) + 1)
> request_memory = $INT(memory)
> request_cpus = $INT(column) + 1
> priority = -$(Process)
> arguments = "--rate $(rate) --label 'row $INT(row)'"
> output = sweep_$INT(row)_$INT(column).out
> queue 6
> EOF
$ condor_submit job.sub 2>/dev/null
| Submitting job(s)......
| 6 job(s) submitted to cluster 1.
$ condor_q -af:j Arguments RequestMemory RequestCpus JobPrio Out
| 1.0 --rate 0.1 --label row' '0 512 1 0 sweep_0_0.out
| 1.1 --rate 0.01 --label row' '0 512 2 -1 sweep_0_1.out
| 1.2 --rate 0.001 --label row' '0 512 3 -2 sweep_0_2.out
| 1.3 --rate 0.1 --label row' '1 1024 1 -3 sweep_1_0.out
| 1.4 --rate 0.01 --label row' '1 1024 2 -4 sweep_1_1.out
| 1.5 --rate 0.001 --label row' '1 1024 3 -5 sweep_1_2.out
