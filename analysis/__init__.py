"""Counts and banks in, numbers out. Nothing here plots or evolves."""
