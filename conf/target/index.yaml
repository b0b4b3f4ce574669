# The paper's strength index m_u, from its eight inputs.
name: index
object:
  _target_: hybridbeam.models.targets.Index
