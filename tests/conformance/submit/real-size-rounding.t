# Sizes are rounded up so that similar jobs look alike.
% START = False
$ printf '#!/bin/sh\n' >run.sh; chmod +x run.sh
$ cat >job.sub <<'EOF'
> executable = run.sh
> image_size = $(size)
> queue size in 1 4 5 6 9 11 43 46 49 51 99 101 499 501 4999 5001 123456 2G
> EOF
$ condor_submit -terse job.sub
| 1.0 - 1.17
$ condor_q -af ImageSize_RAW ImageSize
| 1 1
| 4 4
| 5 5
| 6 7
| 9 10
| 11 12
| 43 45
| 46 47
| 49 50
| 51 75
| 99 100
| 101 125
| 499 500
| 501 750
| 4999 5000
| 5001 7500
| 123456 125000
| 2097152 2250000
