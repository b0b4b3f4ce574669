# log(Mu / section), from dimensionless mechanics features.
name: residual
object:
  _target_: hybridbeam.models.targets.Residual
