"""Outside programs, and the cache of their work. Private."""
