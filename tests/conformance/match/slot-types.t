# Slot types take amounts, percentages and fractions, and those that name none share the rest.
% NUM_CPUS = 8
% MACHINE_RESOURCE_GPUs = CUDA0, CUDA1
% MACHINE_RESOURCE_Bats = 8
% SLOT_TYPE_1 = cpus=2, ram=25%, disk=1/4, gpus=1
% NUM_SLOTS_TYPE_1 = 1
% SLOT_TYPE_2 = 1/8
% NUM_SLOTS_TYPE_2 = 2
% SLOT_TYPE_3 = cpus=1, bats=1
% NUM_SLOTS_TYPE_3 = 2
% SLOT_TYPE_4 = cpus=auto
% NUM_SLOTS_TYPE_4 = 1
% SLOT_TYPE_4_PARTITIONABLE = true
% SLOT_TYPE_4_NAME_PREFIX = big
% SLOT_TYPE_3_START = false
% SLOT_TYPE_2_RANK = 3
% SLOT_TYPE_3_Shelf = 3
% SLOT_TYPE_3_STARTD_ATTRS = Shelf
% SLOT1_STARTD_ATTRS = Window
% Window = 1
$ count() { condor_status -af Name | wc -l; }; await 6 count
$ condor_status -af Name SlotType SlotTypeID Cpus Memory GPUs AssignedGPUs Bats
| big6@peer Partitionable 4 2 682 0 undefined 2
| slot1@peer Static 1 2 1024 1 CUDA0 2
| slot2@peer Static 2 1 512 0 undefined 1
| slot3@peer Static 2 1 512 0 undefined 1
| slot4@peer Static 3 1 682 0 undefined 1
| slot5@peer Static 3 1 682 0 undefined 1
$ condor_status -af:r Name Start Rank Shelf Window Requirements
| "big6@peer" true 0.0 undefined undefined START && (WithinResourceLimits)
| "slot1@peer" true 0.0 undefined 1 START
| "slot2@peer" true 3 undefined undefined START
| "slot3@peer" true 3 undefined undefined START
| "slot4@peer" false 0.0 3 undefined START
| "slot5@peer" false 0.0 3 undefined START
$ condor_status slot1@peer -af TotalSlots TotalCpus TotalMemory TotalGPUs TotalBats MachineResources
| 6 8.0 4096 2 8 Cpus Memory Disk Swap Bats GPUs
