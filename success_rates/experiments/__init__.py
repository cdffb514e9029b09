"""What to run: a problem or a user's function, its settings, and the seed of each run."""
