"""The proofs behind `bincurve prove`. Private."""
