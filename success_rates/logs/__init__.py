"""Files in, one table of runs out."""
