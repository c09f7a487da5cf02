# An ad's type can stand for the command, MERGE adds to an ad, and a query's Name outranks its Requirements.
$ sent() { condor_status -constraint Paper -af "$@" | sort; }
$ printf 'MyType = "Machine"\nName = "Ash"\nPaper = true\nA = 1\n' | condor_advertise UPDATE_STARTD_AD
| Sent 1 of 1 ad to peer.
$ printf 'MyType = "Machine"\nName = "ash"\nPaper = true\nA = 2\n' | condor_advertise update_startd_ad
| Sent 1 of 1 ad to peer.
$ await $'1\n2' sent A
$ printf 'MyType = "Machine"\nName = "Ash"\nB = 5\n' | condor_advertise MERGE_STARTD_AD
| Sent 1 of 1 ad to peer.
$ await $'1 5\n2 undefined' sent A B
$ printf 'Name = "oak"\n' | condor_advertise
! MyType not set in ad, aborting.
? 1
$ printf 'MyType = "Query"\nTargetType = "Machine"\nName = "elm"\nRequirements = Paper\n' | condor_advertise INVALIDATE_STARTD_ADS
| Sent 1 of 1 ad to peer.
$ printf 'MyType = "Query"\nName = "Ash"\nRequirements = false\n' | condor_advertise INVALIDATE_STARTD_ADS
| Sent 1 of 1 ad to peer.
$ await 2 sent A
$ printf 'MyType = "Scheduler"\nName = "far"\nPaper = true\n' | condor_advertise -tcp UPDATE_SCHEDD_AD
| Sent 1 of 1 ad to peer.
$ await far condor_status -schedd -constraint Paper -af Name
$ printf 'MyType = "Weather"\nName = "roof"\n' | condor_advertise
| Sent 1 of 1 ad to peer.
$ await roof condor_status -subsystem Weather -af Name
$ condor_status -generic -af Name
$ printf 'MyType = "Query"\nTargetType = "Weather"\nName = "roof"\n' | condor_advertise INVALIDATE_ADS_GENERIC
| Sent 1 of 1 ad to peer.
$ await '' condor_status -subsystem Weather -af Name
