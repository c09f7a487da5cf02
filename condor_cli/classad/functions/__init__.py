"""The built-in functions. Each module loads when one of its functions is first called."""
