"""The logic behind the Snakemake rules: what to make, and the jobs that make it."""
