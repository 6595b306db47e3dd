"""Pure functions on frames. The caller supplies the clock and the seed."""
