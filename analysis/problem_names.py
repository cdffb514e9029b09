"""What the tables and captions call the paper's four problems."""

PROBLEM_NAMES = {
    "ant": "Artificial ant",
    "multiplexer": "6-multiplexer",
    "parity": "Even-5-parity",
    "regression": "Regression",
}
PROBLEMS_IN_PROSE = {
    "ant": "the ant",
    "multiplexer": "the multiplexer",
    "parity": "parity",
    "regression": "regression",
}
