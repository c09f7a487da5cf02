# What wins among the configuration, the file and the command line.
% START = False
% JobPrio = 5
% JobBatchName = "site"
% Campus = "East"
% SUBMIT_ATTRS = JobPrio, MY.Campus
% JOB_DEFAULT_NOTIFICATION = Error
% JOB_TRANSFORM_NAMES = Fill
% JOB_TRANSFORM_Fill @=end
%   DEFAULT Project "general"
% @end
% SUBMIT_REQUIREMENT_NAMES = Small
% SUBMIT_REQUIREMENT_Small = Size is undefined || Size < 10
% SUBMIT_REQUIREMENT_Small_IS_WARNING = true
$ try() { printf '%s\n' 'executable = /bin/true' "${@:2}" queue >try.sub; id=$(condor_submit -terse $1 try.sub) && condor_q "${id%%.*}" -af JobPrio Campus JobNotification JobBatchName JobBatchId Project; }
$ try ''
| 5 East 3 undefined undefined general
$ try '' 'priority = 1' 'notification = never' '+Project = undefined'
| 1 East 0 undefined undefined undefined
$ _CONDOR_SUBMIT_ATTRS=+JobPrio try '' 'priority = 1'
| 5 undefined 3 undefined undefined general
$ try '-batch-name line -batch-id seven' '+JobBatchName = "file"'
| 5 East 3 line seven general
$ _CONDOR_SUBMIT_REQUEST_MISSING_UNITS=error try '' 'request_memory = 100'
! ERROR: 
! ERROR: request_memory=100 defaults to megabytes, but must contain a units suffix (i.e K, M, G or T)
? 1
$ _CONDOR_SUBMIT_REQUEST_MISSING_UNITS=error try '' 'request_memory = 100M'
| 5 East 3 undefined undefined general
$ try '' '+Size = "large"'
! 
! ERROR: Failed to commit job submission into the queue.
! ERROR: Submit requirement Small evaluated to non-boolean.
! 
? 1
