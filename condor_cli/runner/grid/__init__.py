"""The runner's part in grid jobs: it does what a condor_gridmanager process would."""
