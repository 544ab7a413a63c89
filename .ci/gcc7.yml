# The AI-deck's compiler is GCC 7.1.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-64=7.3.0
