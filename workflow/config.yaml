# The paper's experiments. Override any part with --config or --configfile; docs/workflow.md
# explains each key. Settings that are left out are the paper's (docs/protocol.md).

seed: 2016
scale: 1 # multiplies the runs of every experiment
engine: compiled # or deap
archive: true # take a bank from data/banks when it holds exactly the runs asked for

experiments:
  ant:
    problem: ant
    runs: 100000
    settings: { population: 500, generations: 50, steps: 600 }
  multiplexer:
    problem: multiplexer
    runs: 100000
    settings: { population: 500, generations: 50 }
  parity:
    problem: parity
    runs: 5000
    settings: { population: 4000, generations: 50 }
  regression:
    problem: regression
    runs: 100000
    settings: { population: 500, generations: 50 }

  # Other readings of the paper's Table 2, for the target `sensitivity`.
  ant-progn4:
    problem: ant
    runs: 2000
    settings: { progn4: true }
  multiplexer-1024:
    problem: multiplexer
    runs: 2000
    settings: { population: 1024 }

  # The two algorithms that the target `olson` compares.
  olson-a:
    problem: ant
    runs: 2000
    history: true
  olson-b:
    problem: ant
    runs: 2000
    history: true
    settings: { tournament_size: 4 }
