"""The generated modules of a scheduled core: its control table, its datapath, and their wiring."""
