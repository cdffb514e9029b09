"""A researcher's runs in, the tables and plots for a paper out."""
