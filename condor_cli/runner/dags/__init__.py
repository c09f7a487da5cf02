"""The runner's part in DAGs: it does what a condor_dagman process would."""
