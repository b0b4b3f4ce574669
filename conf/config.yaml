# hybridbeam train model=svr data=frp_bars
defaults:
  - _self_
  - data: sample
  - target: residual
  - model: gpr
  - split: by_study
  - search: tpe
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
workers: null # processes; null is one for each core. Results do not depend on it.

# `hybridbeam study` trains these, section analysis and the design codes, and the equation with `engine`: sr, pysr or null.
models: [gpr, svr, rf, xgboost, lightgbm, catboost, ngboost, ann]
engine: sr

data:
  path: null # your own CSV or Excel table, in place of the source
  name: null # by default the source's, or the file's
  sheet: null
  columns: {} # your header: a name that we know, or ignore
  cube_factor: null # cylinder strength over cube strength
  screen: true # set impossible tests aside
  features: [] # your own columns, numbers or categories, as further inputs
  where: null # a condition that rows must meet, such as fc > 30
  skip_unreadable: false # set aside and list the rows that are no possible beam, and do not stop

split:
  test_size: 0.2
  folds: 5
  outer_folds: 5 # of the nested validation; 0 turns it off

search:
  trials: ${target.trials}
  prune: true # stop a trial that trails after some of its folds

champion:
  significance: 0.1 # of the test that a challenger must pass against section analysis
  sound_only: true # bar a learner whose strength falls as bars are added

report:
  examine: [] # models to explain and stress, beyond the champion, the best learner and the equation
  seeds: 3 # random draws for each split ratio, and for each point of the learning curve
  by: [] # columns of the table to break the errors down by, beyond data.features
  learning_curve: false # the error by the number of studies trained on
  paper: false # all of the paper's exhibits

hydra: # MLflow keeps each run's config, so Hydra writes nothing
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: mlruns/sweeps/${now:%Y-%m-%d_%H-%M-%S}
  job:
    chdir: false
