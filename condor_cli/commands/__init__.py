"""The entry points, one module a tool."""
