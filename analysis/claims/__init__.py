"""Each claim of the paper and of Olson’s post as a check: evidence in, verdict out."""
