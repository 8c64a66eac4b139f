"""Synthesis, routing and the figures that they give. Private."""
