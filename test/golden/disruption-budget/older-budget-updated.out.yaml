steps:
  disruption-budget: unchanged
