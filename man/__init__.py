"""The manual pages, for --man."""
