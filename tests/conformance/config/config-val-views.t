# condor_config_val says where knobs come from, and lists them.
% START = False
$ printf 'Lab_a = 1+2\nLAB_B = $(lab_a) x\nLAB_E =\nLAB_M @=end\n a\n b\n@end\nSTARTD.LAB_A = 9\nLOCAL_CONFIG_FILE = local.conf\nLOCAL_CONFIG_DIR =\n' >lab.conf
$ printf 'LAB_L = 1\nLAB_L = $(LAB_L) $Fn(LAB_L)\n' >local.conf
$ val() { CONDOR_CONFIG=lab.conf _CONDOR_LAB_ENV=4 _CONDOR_NETWORK_HOSTNAME=peer condor_config_val "$@"; }
$ val LAB_M LAB_L; val -raw LAB_E; val -raw -verbose lab_b
| a
| b
| 1 1
| 
| LAB_B = $(lab_a) x
|  # at: lab.conf, line 2
| 
$ val LAB_E
! Not defined: LAB_E
? 1
$ val -verbose LAB_B LAB_A MINUTE LAB_ENV
| LAB_B = 1+2 x
|  # at: lab.conf, line 2
|  # raw: LAB_B = $(lab_a) x
| 
| Lab_a = 1+2
|  # at: lab.conf, line 1
|  # raw: Lab_a = 1+2
| 
| MINUTE = 60
|  # at: <Default>
|  # raw: MINUTE = 60
| 
| LAB_ENV = 4
|  # at: <Environment>
|  # raw: LAB_ENV = 4
| 
$ val -dump LAB_
| # Configuration from machine: peer
| 
| # Parameters with names that match LAB_:
| Lab_a = 1+2
| LAB_B = $(lab_a) x
| LAB_E = 
| LAB_ENV = 4
| LAB_L = 1 1
| LAB_M @=end
|    a
|    b
| @end
| STARTD.LAB_A = 9
| # Contributing configuration file(s):
| #	lab.conf
| #	local.conf
$ val -dump -expand '^LAB_[AB]'
| # Configuration from machine: peer
| 
| # Parameters with names that match ^LAB_[AB]:
| Lab_a = 1+2
| LAB_B = 1+2 x
| # Contributing configuration file(s):
| #	lab.conf
| #	local.conf
$ val -dump -verbose LAB_B
| # Configuration from machine: peer
| 
| # Parameters with names that match LAB_B:
| LAB_B = $(lab_a) x
|  # at: lab.conf, line 2
|  # expanded: 1+2 x
$ val -config 2>/dev/null
| 	lab.conf
| 	local.conf
$ val -macro '$(LAB_A)/x' '$INT(LAB_A)'
| 1+2/x
| 3
$ val -subsystem STARTD LAB_B; val STARTD.LAB_A
| 9 x
| 9
$ val -summary | grep -E '^(LAB_|Lab_|# from .*conf)' | grep -v _ENV
| # from lab.conf
| Lab_a = 1+2
| LAB_B = $(lab_a) x
| LAB_E = 
| LAB_M @=end
| # from local.conf
| LAB_L = 1 1
$ condor_config_val -startd -evaluate NUM_CPUS START
| 2
| false
