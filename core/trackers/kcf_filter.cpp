#include "core/trackers/kcf_filter.hpp"

#include "core/kernels/compare.hpp"
#include "core/kernels/fourier.hpp"
#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

constexpr float kRegularisation = 0.003F;
constexpr int kMaxSide = 32;

}  // namespace

void KcfFilter::reserve(KcfKernel kernel, int side, int channels, Arena& arena) {
  kernel_ = kernel;
  side_ = side;
  channels_ = channels;
  model_ = arena.take<float>(channels * side * side);
  weights_ = arena.take<float>(side * side);
  real_ = arena.take<float>(side * side);
  imaginary_ = arena.take<float>(side * side);
}

// Two real planes go through as one complex plane and are never separated: the real part of a
// complex correlation is already the sum of the two real ones.
void KcfFilter::transform(float* sample) const {
  const int area = side_ * side_;
  for (int channel = 0; channel < channels_; channel += 2) {
    kernels::fast::fourier(sample + channel * area, sample + (channel + 1) * area, side_);
  }
}

// Leaves the spectrum of the kernel between `a` and every shift of `b` in real_ and imaginary_.
void KcfFilter::correlate(const float* a, const float* b) {
  const int area = side_ * side_;
  float* __restrict const real = real_;
  float* __restrict const imaginary = imaginary_;
  planes::clear(real, area);
  planes::clear(imaginary, area);
  for (int pair = 0; pair < channels_; pair += 2, a += 2 * area, b += 2 * area) {
    for (int i = 0; i < area; ++i) {
      real[i] += a[i] * b[i] + a[area + i] * b[area + i];
      imaginary[i] += a[i] * b[area + i] - a[area + i] * b[i];
    }
  }
  kernels::fast::fourier(imaginary, real, side_);
  planes::scale(real, 1.0F / area, area);
  if (kernel_ == KcfKernel::kPolynomial) {
    for (int i = 0; i < area; ++i) real[i] = (real[i] + 1) * (real[i] + 1) * (real[i] + 1) / 8;
  } else if (kernel_ == KcfKernel::kGaussian) {
    // Unit vectors lie 2 - 2 * correlation apart, squared.
    // The factor of e leaves room for a search's wider taper to correlate above 1.
    for (int i = 0; i < area; ++i) real[i] = 2.7182818F * kernels::decay(2 - real[i]);
  }
  planes::clear(imaginary, area);
  kernels::fast::fourier(real, imaginary, side_);
}

void KcfFilter::train(float* sample, float spread, float rate) {
  const int area = side_ * side_;
  transform(sample);
  planes::blend(model_, sample, rate, channels_ * area);
  correlate(model_, model_);
  // The spectrum of a Gaussian peak is a Gaussian, here scaled so that the peak's height is 1.
  float label[kMaxSide];
  for (int i = 0; i < side_; ++i) {
    const float angle = 2 * math::kPi * spread * math::min(i, side_ - i) / side_;
    label[i] = math::exp(-0.5F * math::min(angle * angle, 40.0F));
  }
  planes::scale(label, 1 / planes::sum(side_, [&](int i) { return label[i]; }), side_);
  for (int y = 0, i = 0; y < side_; ++y) {
    for (int x = 0; x < side_; ++x, ++i) {
      weights_[i] = label[y] * label[x] / (__builtin_fabsf(real_[i]) + kRegularisation);
    }
  }
  weights_[0] = 0;  // a blank window then answers with 0 under every kernel
}

KcfFilter::Peak KcfFilter::locate(float* sample) {
  const int area = side_ * side_;
  transform(sample);
  correlate(model_, sample);
  for (int i = 0; i < area; ++i) {
    real_[i] *= weights_[i];
    imaginary_[i] *= weights_[i];
  }
  kernels::fast::fourier(imaginary_, real_, side_);

  int best = 0;
  float top = real_[0];
  for (int i = 1; i < area; ++i) {
    if (real_[i] <= top) continue;
    top = real_[i];
    best = i;
  }
  if (top <= 0) return {0, 0, 0};
  const int x = best % side_;
  const int y = best / side_;
  // The peak is Gaussian, so its logarithm is the parabola.
  const auto at = [&](int dx, int dy) {
    const float value = real_[(y + dy + side_) % side_ * side_ + (x + dx + side_) % side_];
    return math::log(math::max(value / top, 0.0F) + 0.05F);
  };
  const auto shift = [&](int whole, float before, float after) {
    const int nearest = whole < side_ / 2 ? whole : whole - side_;
    return (nearest + math::peak_offset(before, at(0, 0), after)) / side_;
  };
  return {shift(x, at(-1, 0), at(1, 0)), shift(y, at(0, -1), at(0, 1)), top};
}

}  // namespace tagalong
