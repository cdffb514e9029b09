# success-rates reproduce --cores 2 --configfile examples/sizes.yaml
study:
  sizes:
    problem: ant
    until: { half_width: 0.03 }
    settings: { evaluations: 25500 }
    grid:
      population: [125, 500, 1500]
      tournament_size: [2, 4, 7]
