$schema: https://json-schema.org/draft/2020-12/schema
description: The names and limits of a problem's settings are in gp_problems.
type: object
additionalProperties: false
required: [seed, scale, engine, archive, experiments]
properties:
  seed: &seed { type: integer, minimum: 0, maximum: 18446744073709551615 }
  resampling_seed: *seed
  scale: { type: number, exclusiveMinimum: 0, maximum: 10000000 }
  engine: { enum: [compiled, deap] }
  archive: { type: boolean }
  archive_folder: { type: string }
  shard_size: { type: integer, minimum: 1 }
  shard_minutes: { type: number, exclusiveMinimum: 0, maximum: 100000 }

  experiments:
    type: object
    additionalProperties: false
    properties:
      ant: &fixed_bank
        type: object
        additionalProperties: false
        required: [problem, runs]
        properties: &of_fixed_bank
          problem: &problem { enum: [ant, multiplexer, parity, regression, boolean] }
          runs: &runs { type: integer, minimum: 1, maximum: 10000000 }
          settings: { type: object }
          history: { type: boolean }
          seconds_per_run: &seconds { type: number, exclusiveMinimum: 0, maximum: 10000000 }
      multiplexer: *fixed_bank
      parity: *fixed_bank
      regression: *fixed_bank
      parity-50000:
        type: object
        additionalProperties: false
        properties: { continues: { const: parity }, runs: *runs }
      ant-progn4: *fixed_bank
      multiplexer-1024: *fixed_bank
      olson-a: *fixed_bank
      olson-b: *fixed_bank
      parameters-ant: &of_problem
        type: object
        additionalProperties: false
        required: [problem]
        if: &has_a_rule { required: [until] }
        else: &has_runs { required: [runs] }
        properties:
          <<: *of_fixed_bank
          version: &version { type: [string, number] }
          inputs: &texts { type: array, items: { type: string } }
          until: &until
            type: object
            additionalProperties: false
            properties:
              half_width: { type: number, minimum: 0.001, exclusiveMaximum: 0.5 }
              at_least: *runs
              decided: &of_grid { type: [boolean, string, array], items: { type: string } }
              margin: { type: number, minimum: 0.001, exclusiveMaximum: 1 }
              alpha: { type: number, minimum: 0.000000001, maximum: 0.5 }
          repeatable: { type: boolean }
          harmless: *texts
          programs: { type: boolean }
          shared_seeds: *of_grid
          grid: &grid
            type: object
            minProperties: 1
            additionalProperties: { type: array, minItems: 1 }
      parameters-multiplexer: *of_problem
      parameters-parity: *of_problem
      parameters-regression: *of_problem

  study:
    type: object
    minProperties: 1
    maxProperties: 200
    propertyNames: { type: string, pattern: '^\w[\w.+=-]{0,59}\Z' }
    additionalProperties:
      if: { required: [function] }
      then: &of_program
        type: object
        additionalProperties: false
        if: *has_a_rule
        else: *has_runs
        properties:
          function: { type: string, pattern: '^\w+(\.\w+)*:\w+\Z' }
          <<: &for_any_program
            version: *version
            inputs: *texts
            repeatable: { type: boolean }
            harmless: *texts
            runs: *runs
            until: *until
            shared_seeds: *of_grid
            settings: { type: object }
            grid: *grid
            history: { type: boolean }
            seconds_per_run: *seconds
      else:
        if: { required: [command] }
        then:
          <<: *of_program
          properties:
            <<: *for_any_program
            command: { type: string }
            success: { type: string }
            exit_codes: { type: array, minItems: 1, items: { type: integer } }
            timeout: *seconds
        else: *of_problem

  summary: {} # success_rates/workflow/config.py puts the options of `summarize` here
