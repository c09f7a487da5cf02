"""HTCondor's command-line tools over a file-backed queue."""
