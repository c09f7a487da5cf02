"""Where jobs run: this machine, Slurm or an HTCondor pool."""
