# Do random constants and linear scaling help? docs/baselines.md has the answer.
#   success-rates reproduce --cores 2 --configfile examples/scaling.yaml
# Each file of test cases has its target on an even grid of 100 points.
study:
  nguyen-3: &variants
    problem: regression
    runs: 300
    grid: { random_constants: [null, [-1, 1]], linear_scaling: [false, true] }
    settings: { error: nmse, target: "x**5 + x**4 + x**3 + x**2 + x", test_cases: cases/nguyen-3.csv }
  nguyen-7:
    <<: *variants
    settings: { error: nmse, target: "log(x + 1) + log(x**2 + 1)", low: 0, high: 2, test_cases: cases/nguyen-7.csv }
  keijzer-1:
    <<: *variants
    settings: { error: nmse, target: "0.3*x*sin(2*pi*x)", test_cases: cases/keijzer-1.csv }
  keijzer-13:
    <<: *variants
    settings: { error: nmse, target: "6*sin(x)*cos(y)", low: -3, high: 3, test_cases: cases/keijzer-13.csv }
summary: { success: generalizes, within: grid }
