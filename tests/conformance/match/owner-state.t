# An unclaimed slot for which IS_OWNER is true shows the state Owner.
% NUM_SLOTS = 2
% START = SlotID == 1
% IS_OWNER = START =?= false
$ await $'slot1@peer Unclaimed\nslot2@peer Owner' condor_status -af Name State
