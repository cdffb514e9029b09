$schema: https://json-schema.org/draft/2020-12/schema
description: The names and limits of a problem's settings are checked by its class in gp_problems.
type: object
additionalProperties: false
required: [seed, scale, engine, archive, experiments]
properties:
  seed: { type: integer, minimum: 0, maximum: 18446744073709551615 }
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
      ant: { $ref: "#/$defs/of_problem" }
      multiplexer: { $ref: "#/$defs/of_problem" }
      parity: { $ref: "#/$defs/of_problem" }
      regression: { $ref: "#/$defs/of_problem" }
      ant-progn4: { $ref: "#/$defs/of_problem" }
      multiplexer-1024: { $ref: "#/$defs/of_problem" }
      olson-a: { $ref: "#/$defs/of_problem" }
      olson-b: { $ref: "#/$defs/of_problem" }
  study:
    type: object
    minProperties: 1
    maxProperties: 200
    propertyNames: { type: string, pattern: '^\w[\w.+=-]{0,59}\Z' }
    additionalProperties:
      if: { required: [function] }
      then: { $ref: "#/$defs/of_function" }
      else: { $ref: "#/$defs/of_problem" }

$defs:
  runs: { type: integer, minimum: 1, maximum: 10000000 }
  seconds: { type: number, exclusiveMinimum: 0, maximum: 10000000 }
  of_problem:
    type: object
    additionalProperties: false
    required: [problem, runs]
    properties:
      problem: { enum: [ant, multiplexer, parity, regression] }
      runs: { $ref: "#/$defs/runs" }
      settings: { type: object }
      history: { type: boolean }
      seconds_per_run: { $ref: "#/$defs/seconds" }
  of_function:
    type: object
    additionalProperties: false
    required: [function, runs]
    properties:
      function: { type: string, pattern: '^\w+(\.\w+)*:\w+\Z' }
      version: { type: [string, number] }
      runs: { $ref: "#/$defs/runs" }
      settings: { type: object }
      history: { type: boolean }
      seconds_per_run: { $ref: "#/$defs/seconds" }
