"""Success rates of stochastic algorithms, with honest intervals."""
