# Needs minisat and cadical, as Debian packs them.
# success-rates reproduce --cores 2 --configfile examples/solvers.yaml
study:
  sat:
    command: ./random_sat.sh {solver} {variables} {seed}
    success: "^(s )?(UN)?SATISFIABLE"
    exit_codes: [10, 20]
    timeout: 0.5
    runs: 60
    settings: { variables: 225 }
    grid: { solver: [minisat, cadical] }
    shared_seeds: true
    until: { decided: true }
