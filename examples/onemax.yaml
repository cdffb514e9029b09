# success-rates reproduce --cores 2 --configfile examples/onemax.yaml
study:
  onemax:
    function: onemax:run
    runs: 50
    history: true
    seconds_per_run: 0.1
    settings: { bits: 40, population: 30, generations: 20 }
    grid: { crossover_rate: [0.4, 0.9] }
