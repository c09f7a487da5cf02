"""What a job is and how its status may change. Pure."""
