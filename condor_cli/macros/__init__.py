"""The $(...) language of submit files, configuration and transforms."""
