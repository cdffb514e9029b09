"""Numbers in, numbers out: intervals, comparisons, planning, curves and effort."""
