#pragma once

#include "core/base/arena.hpp"

namespace tagalong {

enum class KcfKernel { kLinear, kPolynomial, kGaussian };

// Kernel ridge regression on all cyclic shifts of a sample, solved in the Fourier domain.
// A sample is an even number of square planes, with about unit energy in all; each call
// overwrites it with its spectrum.
class KcfFilter {
 public:
  struct Peak {
    float x;  // shift of the target, in widths of the sample
    float y;
    float height;
  };

  void reserve(KcfKernel kernel, int side, int channels, Arena& arena);
  // `spread` is the deviation of the wanted peak, in cells. A rate of 1 forgets all else.
  void train(float* sample, float spread, float rate);
  Peak locate(float* sample);

 private:
  void transform(float* sample) const;
  void correlate(const float* a, const float* b);

  KcfKernel kernel_ = KcfKernel::kLinear;
  int side_ = 0;
  int channels_ = 0;
  float* model_ = nullptr;    // spectrum of the average sample
  float* weights_ = nullptr;  // spectrum of the dual coefficients, which is real
  float* real_ = nullptr;
  float* imaginary_ = nullptr;
};

}  // namespace tagalong
