"""A word-wide processor over block RAM, which takes its curve at run time. Private."""
