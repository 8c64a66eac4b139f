"""The back end for several multipliers, wired for their schedule. Private."""
