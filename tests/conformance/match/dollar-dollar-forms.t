# $$(Name) gives an attribute as it is written, and $$([expression]) a value.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
% Floors = 3
% Height = Floors * 4
% STARTD_ATTRS = Floors Height
$ cat >job.sub <<'EOF'
> executable = /bin/echo
> arguments = $$(floors) $$(Height) $$([Height]) $$([1.5*2]) $$([Name]) $$(Start) $$(DOLLARDOLLAR)x $$([TARGET.Cpus + MY.ProcId]) $$ $$(Absent:a b) $$(Absent:/x/y.z)
> output = out
> log = job.log
> +Label = strcat("$$(Floors)", "th")
> job_machine_attrs = Name, Height
> queue
> EOF
$ condor_submit -terse job.sub; condor_wait job.log; cat out
| 1.0 - 1.0
| All jobs done.
| 3 Floors * 4 12 3.000000000000000E+00 slot1_1@peer true $$x 1 $$ a b /x/y.z
$ await '' condor_q -af ClusterId
$ condor_history -af MATCH_EXP_Label MachineAttrName0 MachineAttrHeight0 MachineAttrCpus0 MachineAttrSlotWeight0 NumJobMatches
| 3th slot1_1@peer 12 1 1 1
$ condor_history -af:r MATCH_Floors MATCH_Height MATCH_Absent
| 3 Floors * 4 "/x/y.z"
