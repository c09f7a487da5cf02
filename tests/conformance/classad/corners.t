# Corners of the language: scopes, calendar fields, argument lists and odd operands.
$ table() { # table FLAGS: put each input line in an ad as E, and print it beside what -af:FLAGS makes of E
>   tee exprs | awk '{ print "ClusterId = 1\nProcId = " NR "\nX = 5\nT = 1709647629\nY = Deep + 1\nE = " $0 "\n" }' >ads
>   condor_q -jobads ads -af:$1 E | paste -d ' ' <(sed 's/$/  =>/' exprs) -
> }
$ table V <<'END'
> [X = 1; b = .X].b
> [X = 1; b = MY.X].b
> [X = 1; b = toplevel.X].b
> [a = 1].X
> [a = 1]["X"]
> [z = 1; aaa = 2; M = 3; bb = 4]
> {[a = 1], [a = 2], 3}.a
> {1} =?= {1}
> evalInEachContext(Y, {[Deep = 1], [Deep = 2], undefined, 5})
> 1e308 * 10
> -1.0 / 0
> 0.0 / 0
> 1 << 64
> string({"é", "a\b", 1.5, a is b})
> join(",", "", "a", "", "b")
> split("::a:::b::", ":")
> split("a, ,b")
> versioncmp("x010", "x09") < 0
> int("0x1f")
> min({3, 4.5})
> argsToList("a 'b c'")
> listToArgs({"", "a'b", "c d"})
> envV1ToV2("B=1;A=it's;C=")
> splitTime(absTime(T, 3600))
> splitTime(relTime(90061))
> getDayOfYear(absTime(T))
> interval(-100000)
> absTime("20240305T140709+0100")
> relTime(60) * 1.5
> regexp("(?<n>a)\k<n>\z", "aa")
> regexp("^.$", "é")
> END
| [X = 1; b = .X].b  => 5
| [X = 1; b = MY.X].b  => 1
| [X = 1; b = toplevel.X].b  => 5
| [a = 1].X  => 5
| [a = 1]["X"]  => undefined
| [z = 1; aaa = 2; M = 3; bb = 4]  => [ M = 3; z = 1; bb = 4; aaa = 2 ]
| {[a = 1], [a = 2], 3}.a  => { 1,2,error }
| {1} =?= {1}  => error
| evalInEachContext(Y, {[Deep = 1], [Deep = 2], undefined, 5})  => { 2,3,undefined,error }
| 1e308 * 10  => error
| -1.0 / 0  => real("-INF")
| 0.0 / 0  => real("NaN")
| 1 << 64  => 1
| string({"é", "a\b", 1.5, a is b})  => "{ \"\303\251\",\"a\\b\",1.500000000000000E+00,a is b }"
| join(",", "", "a", "", "b")  => "a,,b"
| split("::a:::b::", ":")  => { "","a","","","b","" }
| split("a, ,b")  => { "a","","b" }
| versioncmp("x010", "x09") < 0  => true
| int("0x1f")  => 31
| min({3, 4.5})  => 3.0
| argsToList("a 'b c'")  => { "a","b c" }
| listToArgs({"", "a'b", "c d"})  => "'' a''''b c' 'd"
| envV1ToV2("B=1;A=it's;C=")  => "A=it''''s B=1 C="
| splitTime(absTime(T, 3600))  => [ Day = 5; Type = "AbsoluteTime"; Year = 2024; Hours = 15; Month = 3; Offset = 3600; Minutes = 7; Seconds = 9 ]
| splitTime(relTime(90061))  => [ Days = 1; Type = "RelativeTime"; Hours = 1; Minutes = 1; Seconds = 1.0 ]
| getDayOfYear(absTime(T))  => 64
| interval(-100000)  => "-1+03:46:40"
| absTime("20240305T140709+0100")  => absTime("2024-03-05T14:07:09+01:00")
| relTime(60) * 1.5  => relTime("01:30")
| regexp("(?<n>a)\k<n>\z", "aa")  => true
| regexp("^.$", "é")  => false
$ printf '%s\n' 'ClusterId = 1' 'ProcId = 0' 'L = {[b = 1; aa = {1, [x = 2]}; C = []], {}, "é<"}' 'T = absTime("2024-03-05T14:07:09Z")' 'E = error' >job.ad
$ for form in -json -xml -long:new; do condor_q -jobads job.ad $form; done
| [
| {
|   "ClusterId": 1,
|   "E": "\/Expr(error)\/",
|   "L": [
|     {
|       "b": 1,
|       "C": {
|       },
|       "aa": [
|         1,
|         {
|           "x": 2
|         }
|       ]
|     },
|     [
|     ],
|     "é<"
|   ],
|   "ProcId": 0,
|   "T": "\/Expr(absTime(\"2024-03-05T14:07:09-00:00\"))\/"
| }
| ]
| <?xml version="1.0"?>
| <!DOCTYPE classads SYSTEM "classads.dtd">
| <classads>
| <c>
|     <a n="ClusterId"><i>1</i></a>
|     <a n="E"><er/></a>
|     <a n="L"><l><c>
|         <a n="b"><i>1</i></a>
|         <a n="C"><c>
|         </c></a>
|         <a n="aa"><l><i>1</i><c>
|             <a n="x"><i>2</i></a>
|         </c></l></a>
|     </c><l></l><s>\303\251&lt;</s></l></a>
|     <a n="ProcId"><i>0</i></a>
|     <a n="T"><at>2024-03-05T14:07:09-00:00</at></a>
| </c>
| </classads>
| {
| [ ClusterId = 1; E = error; L = { [ b = 1; C = [  ]; aa = { 1,[ x = 2 ] } ],{  },"\303\251<" }; ProcId = 0; T = absTime("2024-03-05T14:07:09-00:00") ]
| }
