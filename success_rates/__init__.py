"""The `success-rates` command and the jobs of its workflow."""
