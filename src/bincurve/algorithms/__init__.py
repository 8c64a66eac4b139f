"""The mathematics of each operation, over an abstract field. Private."""
