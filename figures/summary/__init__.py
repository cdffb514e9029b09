"""Tables and plots of a researcher's own runs."""
