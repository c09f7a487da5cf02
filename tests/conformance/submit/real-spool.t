# A spooled job runs on copies of its input, and its output waits to be fetched.
$ printf '#!/bin/sh\ncat in.txt; echo made >made\n' >go.sh; chmod +x go.sh; echo first >in.txt; mkdir out
$ cat >job.sub <<'EOF'
> executable = go.sh
> transfer_input_files = in.txt
> transfer_output_remaps = "made = out/kept"
> output = out/stdout
> queue
> EOF
$ condor_submit -spool job.sub; rm go.sh; echo changed >in.txt
| Submitting job(s).
| 1 job(s) submitted to cluster 1.
$ await 4 condor_q -af JobStatus
$ ls out
$ condor_transfer_data 1
| Fetching data files...
$ cat out/stdout out/kept in.txt
| first
| made
| changed
$ condor_q -af JobStatus SUBMIT_Iwd
| 4 <DIR>
$ condor_rm 1
| All jobs in cluster 1 have been marked for removal
$ await '' condor_q -af JobStatus
