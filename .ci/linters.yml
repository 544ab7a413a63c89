channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1  # for the built-in headers that clang-tidy reads
  - clang-tools=22.1
  - ruff=0.16
  - mypy
