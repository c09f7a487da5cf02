"""JOB_TRANSFORM_*: changes that the configuration makes to every new job."""
