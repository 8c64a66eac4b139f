"""The back end for one multiplier of any kind, around addressed storage. Private."""
