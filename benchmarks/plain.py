"""The paper's recipe as a plain script: the seven libraries as they come, Optuna TPE, five folds, one process."""

from collections.abc import Callable
from typing import Any

import numpy as np
import optuna
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from ngboost import NGBRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

Predict = Callable[[np.ndarray], np.ndarray]


def learner(name: str, trial: optuna.Trial, seed: int) -> Any:
    def log(key: str, low: float, high: float) -> float:
        return trial.suggest_float(key, low, high, log=True)

    whole, share = trial.suggest_int, trial.suggest_float
    if name == "gpr":
        nu = trial.suggest_categorical("nu", [0.5, 1.5, 2.5, np.inf])
        kernel = ConstantKernel() * Matern(np.ones(8), nu=nu)
        return GaussianProcessRegressor(kernel, alpha=log("noise", 0.001, 1), normalize_y=True)
    if name == "svr":
        return SVR(C=log("C", 0.01, 100), epsilon=log("epsilon", 0.001, 0.1), gamma=log("gamma", 0.01, 10))
    if name == "rf":
        return RandomForestRegressor(
            whole("trees", 50, 500),
            max_depth=whole("depth", 3, 20),
            max_features=share("features", 0.3, 1),
            min_samples_leaf=whole("leaf", 1, 8),
            random_state=seed,
        )
    boosting = {
        "n_estimators": whole("rounds", 50, 1000),
        "learning_rate": log("rate", 0.005, 0.3),
        "random_state": seed,
    }
    if name == "xgboost":
        return XGBRegressor(
            max_depth=whole("depth", 2, 8),
            subsample=share("rows", 0.5, 1),
            colsample_bytree=share("features", 0.5, 1),
            reg_lambda=log("l2", 0.01, 10),
            **boosting,
        )
    if name == "lightgbm":
        return LGBMRegressor(
            num_leaves=whole("leaves", 4, 64),
            min_child_samples=whole("leaf", 2, 20),
            colsample_bytree=share("features", 0.5, 1),
            reg_lambda=log("l2", 0.01, 10),
            verbose=-1,
            **boosting,
        )
    if name == "catboost":
        quiet = {"verbose": False, "allow_writing_files": False}
        return CatBoostRegressor(depth=whole("depth", 2, 8), l2_leaf_reg=log("l2", 0.01, 10), **quiet, **boosting)
    tree = DecisionTreeRegressor(max_depth=whole("depth", 2, 5), random_state=seed)
    return NGBRegressor(Base=tree, minibatch_frac=share("rows", 0.5, 1), verbose=False, **boosting)


def tune(name: str, inputs: np.ndarray, index: np.ndarray, folds: np.ndarray, trials: int, seed: int) -> Predict:
    """The best trial's model, refitted on all these rows. The MAPE of the strength index is that of Mu."""

    def fitted(trial: Any, rows: np.ndarray) -> Predict:
        model = make_pipeline(MinMaxScaler(), learner(name, trial, seed)).fit(inputs[rows], index[rows])
        return lambda asked: model[-1].predict(model[0].transform(asked))

    def objective(trial: optuna.Trial) -> float:
        errors = []
        for fold in np.unique(folds):
            held = folds == fold
            errors.append(np.mean(np.abs(fitted(trial, ~held)(inputs[held]) / index[held] - 1)))
        return 100 * np.mean(errors)

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=trials, catch=ValueError)  # NGBoost can diverge
    return fitted(study.best_trial, np.ones(len(index), bool))
