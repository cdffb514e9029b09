"""A seed and settings in, the record of a genetic-programming run out."""
