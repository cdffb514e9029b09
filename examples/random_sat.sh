#!/bin/sh
# Usage: random_sat.sh SOLVER VARIABLES SEED
# Gives the solver a random 3-SAT formula with 4.26 clauses a variable, where they are hardest.
awk -v variables="$2" -v seed="$3" '
function literal() { return (1 + int(rand() * variables)) * (rand() < 0.5 ? -1 : 1) }
BEGIN {
    srand(seed)
    clauses = int(4.26 * variables)
    print "p cnf", variables, clauses
    while (clauses--) print literal(), literal(), literal(), 0
}' | "$1"
