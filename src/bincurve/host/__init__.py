"""Uses a folder from a PC: on its simulated RTL, or on a board behind a serial line."""
