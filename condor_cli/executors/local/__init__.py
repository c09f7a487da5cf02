"""Running jobs as processes of this machine."""
