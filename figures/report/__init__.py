"""The reproduction report: every result on one self-contained page."""
