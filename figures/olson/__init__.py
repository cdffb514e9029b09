"""The five figures of Olson (2013), drawn from real GP runs."""
