"""Runs requests through a folder's RTL, and judges the answers. Private."""
