"""What simulated switching activity shows of the scalar. Private."""
