# Links, remapped folders, hidden files, output_destination, and the variables that a job cannot set.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
$ mkdir -m 777 real far; echo inside >real/file; ln -s real folder-link; ln -s real/file file-link
$ job() { printf '%s\n' 'executable = /bin/sh' "arguments = \"-c '$1'\"" 'should_transfer_files = YES' 'output = out.$(Cluster)' "log = $2" "${@:3}" queue | condor_submit -terse; }
$ job true held.log 'transfer_input_files = folder-link'
| 1.0 - 1.0
$ job 'cat file file-link; touch .hidden' job.log 'transfer_input_files = folder-link/, file-link'
| 2.0 - 2.0
$ job 'mkdir -p a/b; echo deep >a/b/c' job.log 'transfer_output_files = a' 'transfer_output_remaps = "a = moved"'
| 3.0 - 3.0
$ job 'echo sent >parcel; echo said' job.log "output_destination = file://$PWD/far"
| 4.0 - 4.0
$ job '[ $TMPDIR = $PWD ] && echo $BATCH_SYSTEM' job.log 'environment = "TMPDIR=/mine BATCH_SYSTEM=mine"'
| 5.0 - 5.0
$ condor_wait job.log; await 1 grep -c '^012' held.log
| All jobs done.
$ await '13 21' condor_q 1 -af HoldReasonCode HoldReasonSubCode
$ grep -E '^[0-9]{3} ' held.log | cut -c1-3 | paste -sd' '
| 000 040 040 021 004 012
$ cat out.2 moved/b/c far/parcel out.4 out.5; ls .hidden
| inside
| inside
| deep
| sent
| said
| HTCondor
| .hidden
$ condor_reschedule; condor_reconfig
| Sent "Reschedule" command to local schedd
| Sent "Reconfig" command to local master
