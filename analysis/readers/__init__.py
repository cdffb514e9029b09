"""Readers that turn logs, tables and banks into groups of runs."""
