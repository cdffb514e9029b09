"""What the Snakemake rules need in order to make the tables, the figures and the report."""
