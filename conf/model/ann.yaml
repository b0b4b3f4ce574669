name: ann
kind: learner
quick: true # on a small table it needs no workers
learner:
  _target_: sklearn.neural_network.MLPRegressor
  solver: lbfgs
  activation: tanh
  hidden_layer_sizes: 8
  max_iter: 200
  random_state: ${seed}
index:
  space:
    hidden_layer_sizes: {low: 2, high: 32, log: true}
    alpha: {low: 0.0001, high: 1.0, log: true}
residual:
  learner: {alpha: 3.0}
  space:
    hidden_layer_sizes: {low: 2, high: 16, log: true}
    alpha: {low: 0.3, high: 30.0, log: true}
