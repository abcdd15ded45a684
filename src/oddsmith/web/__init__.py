"""The local web page, a thin shell over the public functions."""
