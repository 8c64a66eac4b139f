"""Each turns a request into a core. Private."""
