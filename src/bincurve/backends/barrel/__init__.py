"""A barrel processor behind two streams: sixteen jobs share one deep multiplier. Private."""
