"""Measures the cores, and writes the pages of figures. README.md says how to run it."""
