"""Machines, the programs that run on them, and their checker. Private."""
