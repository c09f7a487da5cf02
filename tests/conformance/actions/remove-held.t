# Removing a held job renames its hold attributes; -addr; an owner beside qedit's -constraint.
% START = False
$ printf 'executable = /bin/true\nleave_in_queue = ProcId == 1\nqueue 3\n' | condor_submit -terse
| 1.0 - 1.2
$ condor_qedit alice -constraint 'ProcId == 0' A 8
| Set attribute "A" for 1 matching jobs.
$ echo 'A = 1' >edits; condor_qedit 1.0 -edits edits A 2; condor_q 1.0 -af A
| Set attribute "A" for 1 matching jobs.
| 2
$ condor_hold -addr "$(condor_status -schedd -af MyAddress)" -subcode 3 1.0
| Job 1.0 held
$ condor_rm 1.0 1.1; await 3 condor_history 1.0 -af JobStatus
| Job 1.0 marked for removal
| Job 1.1 marked for removal
$ condor_history 1.0 -af HoldReason HoldReasonCode LastHoldReason LastHoldReasonCode LastHoldReasonSubCode
| undefined undefined via condor_hold (by user alice) 1 3
$ condor_rm -totals 1
| 1 Succeeded, 0 Failed, 0 Not Found, 0 Bad Status, 0 Already Done, 0 Permission Denied
| All jobs in cluster 1 have been marked for removal
