# What `dvc repro` studies. Try another value with, for example: dvc exp run -S seed=1
data: data/sample.csv # a table's file, or frp_bars, bonded or public
models: [gpr, svr, rf, xgboost, lightgbm, catboost, ngboost, ann] # one stage for each

# `default` leaves a setting as conf/ or the experiment has it.
experiment: default
engine: default
target: default
seed: default
search:
  trials: default
split:
  test_size: default
  folds: default
  outer_folds: default

# Any other Hydra overrides, such as: split=random report.seeds=1
overrides: ""
