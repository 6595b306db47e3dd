"""Find what posts say of a group as a whole. docs/filter.md describes the steps and the rules."""
