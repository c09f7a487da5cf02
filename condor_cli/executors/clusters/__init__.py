"""What forwarding to Slurm and to HTCondor have in common."""
