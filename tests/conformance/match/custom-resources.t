# GPUs and other named resources go to one job at a time, and counted ones run out.
% NEGOTIATOR_CYCLE_DELAY = 1
% NEGOTIATOR_MIN_INTERVAL = 1
% NUM_CPUS = 6
% MACHINE_RESOURCE_GPUs = CUDA0, CUDA1
% ENVIRONMENT_FOR_AssignedGPUs = CUDA_VISIBLE_DEVICES
% MACHINE_RESOURCE_Ports = p1 p2 p3
% MACHINE_RESOURCE_INVENTORY_Bats = /bin/echo DetectedBats=3
$ cat >gate.sh <<'EOF'
> #!/bin/bash
> echo "${CUDA_VISIBLE_DEVICES-unset} ${_CONDOR_AssignedGPUs-unset} ${_CONDOR_AssignedPorts-unset}" >"saw.$1"
> until [ -e "go.$1" ] || ((SECONDS > 300)); do sleep 0.2; done
> EOF
> chmod +x gate.sh
$ printf 'executable = gate.sh\narguments = $(Cluster)\nlog = log.$(Cluster)\n' >job.sub
$ left() { condor_status -constraint PartitionableSlot -af GPUs Ports Bats; }; await '2 3 3' left
$ condor_submit -terse job.sub request_gpus=1 request_ports=2 request_bats=2 -queue 1; await '0 CUDA0 p1,p2' cat saw.1
| 1.0 - 1.0
$ condor_submit -terse job.sub request_gpus=1 request_ports=1 -queue 1; await '1 CUDA1 p3' cat saw.2
| 2.0 - 2.0
$ await '0 0 1' left
$ condor_status -constraint DynamicSlot -af Name GPUs AssignedGPUs Ports AssignedPorts Bats
| slot1_1@peer 1 CUDA0 2 p1,p2 2
| slot1_2@peer 1 CUDA1 1 p3 0
$ condor_status -constraint PartitionableSlot -af NumDynamicSlots ChildGPUs ChildName 'size(AvailableGPUs)' AssignedGPUs
| 2 { 1,1 } { "slot1_1@peer","slot1_2@peer" } 0 CUDA0,CUDA1
$ await 'CUDA0 1 2 1 128' condor_q 1 -af AssignedGPUs GPUsProvisioned BatsProvisioned CpusProvisioned MemoryProvisioned
$ condor_submit -terse job.sub request_gpus=1 request_ports=1 -queue 1
| 3.0 - 3.0
$ condor_submit -terse job.sub request_bats=2 -queue 1
| 4.0 - 4.0
$ touch go.5; condor_submit -terse job.sub request_bats=1 -queue 1; condor_wait log.5
| 5.0 - 5.0
| All jobs done.
$ condor_q 3 4 -af JobStatus
| 1
| 1
$ touch go.2; await '1 CUDA1 p3' cat saw.3
$ touch go.1 go.4; condor_wait log.4
| All jobs done.
