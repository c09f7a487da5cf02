"""From ads to text: formats, tables and terminal views."""
