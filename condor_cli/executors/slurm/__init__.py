"""Running jobs through Slurm, on a shared file system."""
