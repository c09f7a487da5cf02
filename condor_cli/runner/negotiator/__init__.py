"""The services that give slots to jobs, watch those slots, and match grid jobs to sites."""
