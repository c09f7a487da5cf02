# condor_wait copies out a log in other formats.
% START = False
$ printf '000 (007.000.000) 2021-03-04 05:06:07 Job submitted from host: <10.0.0.1:9618>\n    a note\n...\n012 (007.000.000) 2021-03-04 05:06:08 Job was held.\n\tfull\n\tCode 3 Subcode 4\n...\n009 (007.000.000) 2021-03-04 05:06:09 Job was aborted.\n\tgone\n...\n' >job.log
$ condor_wait -echo job.log
| 000 (007.000.000) 03/04 05:06:07 Job submitted from host: <10.0.0.1:9618>
|     a note
| ...
| 012 (007.000.000) 03/04 05:06:08 Job was held.
| 	full
| 	Code 3 Subcode 4
| ...
| 009 (007.000.000) 03/04 05:06:09 Job was aborted.
| 	gone
| ...
| All jobs done.
$ condor_wait -allevents -echo:ISO_DATE,UTC job.log
| 000 (007.000.000) 2021-03-04 05:06:07Z Job submitted from host: <10.0.0.1:9618>
|     a note
| ...
| 012 (007.000.000) 2021-03-04 05:06:08Z Job was held.
| 	full
| 	Code 3 Subcode 4
| ...
| 009 (007.000.000) 2021-03-04 05:06:09Z Job was aborted.
| 	gone
| ...
$ condor_wait -echo:JSON job.log 7.0
| {
|   "Proc": 0,
|   "MyType": "SubmitEvent",
|   "Cluster": 7,
|   "Subproc": 0,
|   "LogNotes": "a note",
|   "EventTime": "2021-03-04T05:06:07",
|   "SubmitHost": "<10.0.0.1:9618>",
|   "EventTypeNumber": 0
| }
| {
|   "Proc": 0,
|   "MyType": "JobHeldEvent",
|   "Cluster": 7,
|   "Subproc": 0,
|   "EventTime": "2021-03-04T05:06:08",
|   "HoldReason": "full",
|   "HoldReasonCode": 3,
|   "EventTypeNumber": 12,
|   "HoldReasonSubCode": 4
| }
| {
|   "Proc": 0,
|   "MyType": "JobAbortedEvent",
|   "Reason": "gone",
|   "Cluster": 7,
|   "Subproc": 0,
|   "EventTime": "2021-03-04T05:06:09",
|   "EventTypeNumber": 9
| }
| All jobs done.
$ condor_wait -echo:XML job.log 7
| <c>
|     <a n="Proc"><i>0</i></a>
|     <a n="MyType"><s>SubmitEvent</s></a>
|     <a n="Cluster"><i>7</i></a>
|     <a n="Subproc"><i>0</i></a>
|     <a n="LogNotes"><s>a note</s></a>
|     <a n="EventTime"><s>2021-03-04T05:06:07</s></a>
|     <a n="SubmitHost"><s>&lt;10.0.0.1:9618&gt;</s></a>
|     <a n="EventTypeNumber"><i>0</i></a>
| </c>
| <c>
|     <a n="Proc"><i>0</i></a>
|     <a n="MyType"><s>JobHeldEvent</s></a>
|     <a n="Cluster"><i>7</i></a>
|     <a n="Subproc"><i>0</i></a>
|     <a n="EventTime"><s>2021-03-04T05:06:08</s></a>
|     <a n="HoldReason"><s>full</s></a>
|     <a n="HoldReasonCode"><i>3</i></a>
|     <a n="EventTypeNumber"><i>12</i></a>
|     <a n="HoldReasonSubCode"><i>4</i></a>
| </c>
| <c>
|     <a n="Proc"><i>0</i></a>
|     <a n="MyType"><s>JobAbortedEvent</s></a>
|     <a n="Reason"><s>gone</s></a>
|     <a n="Cluster"><i>7</i></a>
|     <a n="Subproc"><i>0</i></a>
|     <a n="EventTime"><s>2021-03-04T05:06:09</s></a>
|     <a n="EventTypeNumber"><i>9</i></a>
| </c>
| All jobs done.
$ condor_wait -echo -status job.log 7.0.0
| 000 (007.000.000) 03/04 05:06:07 Job submitted from host: <10.0.0.1:9618>
|     a note
| ...
| 7.0.0 submitted
| 012 (007.000.000) 03/04 05:06:08 Job was held.
| 	full
| 	Code 3 Subcode 4
| ...
| 009 (007.000.000) 03/04 05:06:09 Job was aborted.
| 	gone
| ...
| 7.0.0 aborted
| All jobs done.
$ condor_wait -wait 1 -num 2 job.log
| Time expired.
? 1
$ : >empty.log; condor_wait empty.log
| All jobs done.
$ condor_wait job.log x
! Couldn't understand job number: x
? 1
