"""The background process that does the work of HTCondor's daemons."""
