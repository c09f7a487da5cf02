# Ties in -sort, -compact over static slots, and narrow columns.
$ slot() { # slot NAME STATE ACTIVITY [ATTRIBUTE...]: later attributes replace earlier ones
>   printf '%s\n' 'MyType = "Machine"' "Name = \"$1\"" "Machine = \"${1#*@}\"" "State = \"$2\"" "Activity = \"$3\"" \
>     'OpSys = "LINUX"' 'Arch = "X86_64"' 'OpSysAndVer = "Debian12"' 'OpSysShortName = "Debian"' 'OpSysMajorVer = 12' \
>     'Cpus = 1' 'Memory = 2048' 'Disk = 500000' 'Mips = 20000' 'KFlops = 1500000' 'LoadAvg = 0.0' 'CondorLoadAvg = 0.0' 'KeyboardIdle = 600' \
>     'EnteredCurrentState = 1710000000' 'EnteredCurrentActivity = 1710000000' 'MyCurrentTime = 1710003725' 'LastHeardFrom = 1710003725' "${@:4}" ''
> }
$ { slot slot10@node1.example.org Claimed Busy 'LoadAvg = 1.0' 'CondorLoadAvg = 1.0' 'RemoteUser = "alice@peer"' 'ClientMachine = "ap.example.org"'
>   slot slot2@node1.example.org Unclaimed Idle 'Memory = 4096' 'Cpus = 2'
>   slot slot1@node10.example.org Owner Idle 'Memory = 512' 'EnteredCurrentActivity = 1709000000'
>   slot slot1@node2.example.org Claimed Busy 'Memory = 128000' 'Cpus = 32' 'Gpus = 2' 'LoadAvg = 31.5' 'CondorLoadAvg = 31.5' 'RemoteUser = "bob@peer"' 'ClientMachine = "ap.example.org"'
>   slot slot1@arm.example.org Unclaimed Idle 'Arch = "aarch64"' 'Memory = 8000' 'Cpus = 4'
>   slot slot2@arm.example.org Drained Retiring 'Arch = "aarch64"' 'Memory = 1000' 'Cpus = 8'
> } >slots.ads
$ s() { condor_status -ads slots.ads "$@"; }
$ s -wide:80
| Name               OpSys      Arch     State     Activity LoadAv Mem   ActvtyTi
| 
| slot1@arm.example.org LINUX      aarch64  Unclaimed Idle      0.000 8000  0+01:
| slot2@arm.example.org LINUX      aarch64  Drained   Retiring  0.000 1000  0+01:
| slot2@node1.example.org LINUX      X86_64   Unclaimed Idle      0.000 4096  0+0
| slot10@node1.example.org LINUX      X86_64   Claimed   Busy      1.000 2048  0+
| slot1@node2.example.org LINUX      X86_64   Claimed   Busy     31.500 128000  0
| slot1@node10.example.org LINUX      X86_64   Owner     Idle      0.000  512 11+
| 
|                Total Owner Claimed Unclaimed Matched Preempting  Drain Backfill BkIdle
| 
|   X86_64/LINUX     4     1       2         1       0          0      0        0      0
|  aarch64/LINUX     2     0       0         1       0          0      1        0      0
| 
|          Total     6     1       2         2       0          0      1        0      0
$ s -compact
| Machine            Platform         Slots Cpus Gpus  TotalGb FreCpu  FreeGb  CpuLoad ST Jobs/Min MaxSlotGb
| 
| arm.example.org    aarch64/Debian12    2                         12     8.79         ** _             7.81
| node1.example.org  x64/Debian12        2                          2     4.00         ** _             4.00
| node2.example.org  x64/Debian12        1                          0     0.00         Cb _           125.00
| node10.example.org x64/Debian12        1                          1     0.50         Oi _             0.50
| 
|                  Total Owner Claimed Unclaimed Matched Preempting  Drain Backfill BkIdle
| 
| aarch64/Debian12     2     0       0         1       0          0      1        0      0
|     x64/Debian12     4     1       2         1       0          0      0        0      0
| 
|            Total     6     1       2         2       0          0      1        0      0
$ s -compact -total
| 
|                Total Owner Claimed Unclaimed Matched Preempting  Drain Backfill BkIdle
| 
|   X86_64/LINUX     4     1       2         1       0          0      0        0      0
|  aarch64/LINUX     2     0       0         1       0          0      1        0      0
| 
|          Total     6     1       2         2       0          0      1        0      0
! Warning: ignoring -compact option because -total option is also set
$ s -sort LoadAvg -af Name
| slot2@node1.example.org
| slot1@node10.example.org
| slot1@arm.example.org
| slot2@arm.example.org
| slot10@node1.example.org
| slot1@node2.example.org
$ s -avail -l -af Cpus
| Activity = "Idle"
| Arch = "aarch64"
| CondorLoadAvg = 0.0
| Cpus = 4
| Disk = 500000
| EnteredCurrentActivity = 1710000000
| EnteredCurrentState = 1710000000
| KeyboardIdle = 600
| KFlops = 1500000
| LastHeardFrom = 1710003725
| LoadAvg = 0.0
| Machine = "arm.example.org"
| Memory = 8000
| Mips = 20000
| MyCurrentTime = 1710003725
| MyType = "Machine"
| Name = "slot1@arm.example.org"
| OpSys = "LINUX"
| OpSysAndVer = "Debian12"
| OpSysMajorVer = 12
| OpSysShortName = "Debian"
| State = "Unclaimed"
| 
| Activity = "Idle"
| Arch = "X86_64"
| CondorLoadAvg = 0.0
| Cpus = 2
| Disk = 500000
| EnteredCurrentActivity = 1710000000
| EnteredCurrentState = 1710000000
| KeyboardIdle = 600
| KFlops = 1500000
| LastHeardFrom = 1710003725
| LoadAvg = 0.0
| Machine = "node1.example.org"
| Memory = 4096
| Mips = 20000
| MyCurrentTime = 1710003725
| MyType = "Machine"
| Name = "slot2@node1.example.org"
| OpSys = "LINUX"
| OpSysAndVer = "Debian12"
| OpSysMajorVer = 12
| OpSysShortName = "Debian"
| State = "Unclaimed"
| 
! Error:  arg 5 (-af) contradicts arg 4 (-l)
$ { slot slot1@a Owner Idle; slot slot2@a Matched Idle; slot slot3@a Preempting Vacating; slot slot4@a Drained Retiring; slot slot5@a Backfill Busy; slot slot6@a Claimed Suspended 'OpSys = "WINDOWS"'; slot slot7@a Unclaimed Benchmarking 'Arch = "ppc64le"' 'CondorLoadAvg = 123.456'; slot slot1@a-very-long-machine-name.in-a-long-domain.example.org Claimed Retiring 'RemoteUser = "averyveryverylongusername@peer.example.org"' 'EnteredCurrentActivity = 1700000000' 'OpSys = "macOS"' 'Arch = "arm64"'; slot b Unclaimed Idle 'BackfillSlot = true'; slot c Unclaimed Idle 'Cpus = 0'; slot d Unclaimed Idle 'Offline = true'; } >slots.ads
$ s slot7@a
| Name                               OpSys      Arch     State     Activity LoadAv Mem   ActvtyTime
| 
| slot7@a                            LINUX      ppc64le  Unclaimed Benchmarking 123.45 2048  0+01:02:05
| 
|                Total Owner Claimed Unclaimed Matched Preempting  Drain Backfill BkIdle
| 
|  ppc64le/LINUX     1     0       0         1       0          0      0        0      0
| 
|          Total     1     0       0         1       0          0      0        0      0
