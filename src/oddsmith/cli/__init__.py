"""The command line, a thin shell over the public functions."""
