"""From a submit description to job ads."""
