"""The figures of a summary. Each can fill a figure of its own, or draw into a caller's axes."""
