"""Run from bench/ with `python3 -m unittest`."""
