name: svr
kind: learner
quick: true # on a small table it needs no workers
learner:
  _target_: sklearn.svm.SVR
index:
  learner: {epsilon: 0.01}
  space:
    C: {low: 0.01, high: 100.0, log: true}
    epsilon: {low: 0.001, high: 0.1, log: true}
    gamma: {low: 0.01, high: 10.0, log: true}
residual:
  learner: {C: 0.04, epsilon: 0.02, gamma: 0.04}
  space:
    C: {low: 0.01, high: 0.1, log: true}
    epsilon: {low: 0.005, high: 0.1, log: true}
    gamma: {low: 0.01, high: 0.1, log: true}
