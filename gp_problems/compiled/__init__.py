"""The DEAP engine replayed exactly, in Numba. docs/engine.md explains the design."""
