"""Submit commands that interact, a topic to a module. Each rule turns settings into attributes."""
