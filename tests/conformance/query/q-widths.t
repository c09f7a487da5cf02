# Widths in -format, -af:h and print-format files, with values that are missing, long or not ASCII.
$ job() { # job ID OWNER STATUS [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' "ClusterId = ${1%.*}" "ProcId = ${1#*.}" "Owner = \"$2\"" "JobStatus = $3" "JobUniverse = 5" "QDate = 1710000000" \
>     "EnteredCurrentStatus = 1710003600" "ServerTime = 1710010000" "JobPrio = 0" "ImageSize = 2500" "RemoteUserCpu = 0.0" 'Cmd = "/bin/sleep"' "${@:4}" ""
> }
$ table() { condor_q -jobads queue.ads "$@" | tail -n +4; }
$ { job 1.0 al 1 'S="abc"' I=5 R=1.5 B=true 'U="é"'; job 2.0 bob 2; job 3.0 c 5 'S="abcdefghij"' I=1234567 R=100.25 B=false 'U="ééé"'; } >queue.ads
$ condor_q -jobads queue.ads -format '<%6d>' I -format '%-5s' U -format '%.2s' S -format '|\n' ProcId
| <     5>é   ab|
|            |
| <1234567>éééab|
$ condor_q -jobads queue.ads -af:h B U R Owner
| B U      R                     Owner
| true é     1.5                   al   
| undefined undefined undefined             bob  
| false     ééé    100.25                c    
$ condor_q -jobads queue.ads -af:t S -af I Owner
| abc 5 al
| undefined undefined bob
| abcdefghij 1234567 c
$ pr() { printf '%s\n' "$@" >file.cpf; condor_q -jobads queue.ads -pr file.cpf | grep -v Jobads; }
$ pr SELECT 'S WIDTH 6' 'I WIDTH -6' 'S WIDTH 6 FIT' 'R WIDTH 6' ProcId
| 
| 
| S      I      S      R      ProcId
|    abc 5         abc    1.5 0     
| undefi undefi undefined undefi 0     
| abcdef 123456 abcdefghij 100.25 0     
$ pr SELECT 'S PRINTF %s' 'I PRINTF %d' 'R PRINTF %.1f' 'I PRINTF <%3d>' 'S PRINTF %V' 'I AS LONGHEADING PRINTF %-4d' ProcId
| 
| 
| S          I       R     I         S          LONGHEADING ProcId
| abc              5   1.5     <  5> "abc"             5    0     
|                                    undefined              0     
| abcdefghij 1234567 100.2 <1234567> "abcdefghij"     1234567 0     
$ pr SELECT 'I WIDTH 5 PRINTF %d OR ?' 'I WIDTH 5 PRINTF %d OR __' 'I PRINTF %d OR 0' 'I WIDTH 9 PRINTAS READABLE_BYTES' 'I PRINTAS QDATE' 'JobStatus PRINTAS JOB_STATUS_RAW' 'ImageSize PRINTAS MEMORY_USAGE PRINTF %.2f'
| 
| 
| I     I     I       I         I           JobStatus ImageSize
|     5     5       5    5.0 B   1/1  00:00 Idle           2.44
|     ? [___] 0                             Running        2.44
| 12345 12345 1234567    1.2 MB  1/15 06:56 Held           2.44
$ pr 'SELECT LABEL FIELDPREFIX "<" FIELDSUFFIX ">"' S 'I NOPREFIX' 'Owner NOSUFFIX' R
| 
| 
|    S = abc>  I = 5><Owner = al<              R = 1.5
| S = undefined>I = undefined><Owner = bob<        R = undefined
| S = abcdefghij>  I = 1234567><  Owner = c<           R = 100.25
$ pr SELECT Owner JobStatus 'GROUP BY' '9 - JobStatus'
| 
| 
| Owner JobStatus
| c     5        
| bob   2        
| al    1        
