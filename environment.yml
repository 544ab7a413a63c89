# Build variants are pinned: left free, the solver drifts to Qt, CUDA or non-MKL builds.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - gtest=1.18
  - libopencv=4.13=headless*
  - libtorch=2.8=cpu_mkl*
  - onnxruntime-cpp=1.24=*cpu*
  - onnx=1.20
  - libhwy=1.4
  - ffmpeg=8.0
  - liblbfgs=1.10
  - libboost-headers=1.91
  - cli11=2.7
  - fmt=12.2
  - nlohmann_json=3.12
  - indicators=2.3
  - openssl=3
  - libcurl=8
  - embree=4.4
  - assimp=6.0
  - tomlplusplus=3.3
  - eigen=3.4
  - asio=1.36
