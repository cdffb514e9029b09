# Does the double tournament give smaller programs without losing success? docs/baselines.md has the answer.
#   success-rates reproduce --cores 2 --configfile examples/bloat.yaml
study:
  ant: &variants
    problem: ant
    runs: 400
    programs: true
    settings: { stop_at_success: false } # or an early success would pass for small programs
    grid:
      selection: [tournament, selection:double_tournament]
  multiplexer: { <<: *variants, problem: multiplexer }
  regression: { <<: *variants, problem: regression }
summary: { within: grid }
