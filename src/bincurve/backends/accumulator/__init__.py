"""The accumulator machine of `tag`: as few registers as the ladder allows, with gated clocks."""
