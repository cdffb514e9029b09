"""Tables and figures that examine the paper or go beyond it."""
