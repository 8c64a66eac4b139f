"""Algorithms as dataflow graphs, with nothing of cycles or registers. Private."""
