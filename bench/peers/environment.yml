# The Python peers of the benchmarks. Nothing else needs them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch=2.10=cpu_mkl*
  - numpy=2
  - py-opencv=4.13=headless*
