"""Numbers in, pictures and formatted tables out. The statistics live in `analysis`."""
