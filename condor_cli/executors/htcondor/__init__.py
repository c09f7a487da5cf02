"""Running jobs in a real HTCondor pool, through its Python bindings."""
