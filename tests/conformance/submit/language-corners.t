# Zero-padded numbers, iterate, POSIX patterns, commands that list items, and $Ff under initialdir.
% START = False
$ try() { printf '%s\n' 'executable = /bin/true' "$@" >try.sub; id=$(condor_submit -terse try.sub) && condor_q "${id%%.*}" -af Args; }
$ try 'arguments = $INT(n) $INT(n,%03d) $REAL(n,%.1f) $CHOICE(n,a,b,c)' 'priority = -07' 'queue n in 01 002'
| 1 001 1.0 b
| 2 002 2.0 c
$ try 'half = 1 / 2.0' 'arguments = $EVAL(half)' queue
| 5.000000000000000E-01
$ try 'arguments = $(x)' 'iterate x in a b'
| a
| b
$ mkdir d; touch a.in b.in 7.in
$ try 'arguments = $(f)' 'queue f matching [^a].in'
| 7.in
| b.in
$ try 'arguments = $(f)' 'queue f matching [[:digit:]].in'
| 7.in
$ try 'arguments = $(x)' 'queue x from printf a\nb\n |'
| a
| b
$ try 'arguments = $(x)' "queue x from \"sh -c 'echo c; echo d'\" |"
| c
| d
$ try 'arguments = $(x)' 'queue x from grep absent a.in |' 'queue x in kept'
| kept
! 
! Warning: Use of multiple queue statements in a single submit file is deprecated.
!          This functionality will be removed in the 25.x feature series. To see
!          how multiple queue statements can be converted into one visit:
! https://htcondor.readthedocs.io/en/latest/auto-redirect.html?category=example&tag=convert-multi-queue-statements
$ try 'initialdir = d' 'arguments = $Ff(f)' 'queue f in data.txt'
| <DIR>/d/data.txt
$ try 'if defined Process' 'arguments = counted' endif queue
| counted
# A comment that ends a continuation does not swallow the next command.
$ try 'description = one \' '# two' 'arguments = own line' queue
| own line
$ touch empty.sh; chmod +x empty.sh; try 'executable = empty.sh' queue
! 
! ERROR: Executable file empty.sh has zero length
? 1
$ printf 'executable = /bin/true\narguments = $(Cluster)\n+A = $(x)\nqueue x in 1 true\n' >dry.sub; condor_submit -dry-run:cluster=7 ads dry.sub; grep -E '^(Args|A)=' ads
| Dry-Run job(s)..
| 2 job(s) dry-run to cluster 7.
| A=1
| Args="7"
| A=true
