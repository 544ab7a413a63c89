#pragma once

#include "core/kernels/hog.hpp"
#include "core/kernels/interpolate.hpp"
#include "core/kernels/stereo.hpp"

// Compares the tuned forms of the Pocket Tracker's and the stereo kernels with their definitions.
// It is freestanding, so that the Cortex-M4 runs it too.
namespace tagalong::test {

class KernelCheck {
 public:
  explicit KernelCheck(uint32_t seed) : state_(seed * 2654435761U) {
    for (uint8_t& byte : bytes_)
      byte = static_cast<uint8_t>(seed % 3 == 0 ? 255 * below(2) : below(256));
    for (int16_t& feature : features_) feature = static_cast<int16_t>(below(256));
    for (int16_t& weight : weights_) weight = static_cast<int16_t>(below(20001) - 10000);
  }

  bool interpolation() {
    const kernels::RowPair rows{bytes_, bytes_ + 200, 1 + below(2), below(kernels::kFullWeight)};
    const int32_t position = below(3 << 16), advance = below(2 << 16);
    uint8_t plain[40], fast[40];
    kernels::plain::interpolate_row(rows, position, advance, count_, plain);
    kernels::fast::interpolate_row(rows, position, advance, count_, fast);
    return same(plain, fast, count_);
  }

  bool histograms() {
    const kernels::Orientations bins{4, {256, 256, 0, -256}, {0, 256, 256, 256}};
    int16_t plain[2 * kStride] = {}, fast[2 * kStride] = {};
    const auto both_planes_same = [&] {
      return same(plain, fast, 2 * count_) && same(plain + kStride, fast + kStride, 2 * count_);
    };
    kernels::plain::cell_histograms(bytes_, 100, 2, bins, count_, {plain, 2, kStride});
    kernels::fast::cell_histograms(bytes_, 100, 2, bins, count_, {fast, 2, kStride});
    if (!both_planes_same()) return false;
    const int floor = 4 + below(200);
    kernels::plain::normalise_blocks({plain, 2, kStride}, count_, floor, 0);
    kernels::fast::normalise_blocks({fast, 2, kStride}, count_, floor, 0);
    return both_planes_same();
  }

  bool correlation() {
    const bool usual = below(2) == 0;
    const kernels::Filter filter{weights_, usual ? 12 : 1 + below(13), 3, usual ? 2 : 1 + below(3),
                                 kStride};
    const int16_t* rows[] = {features_ + 2, features_ + 40, features_};
    int32_t plain[48], fast[48];
    kernels::plain::correlate_row(filter, rows, count_, plain);
    kernels::fast::correlate_row(filter, rows, count_, fast);
    if (!same(plain, fast, count_)) return false;
    kernels::plain::dot_products(features_, 64, weights_, 4, plain);
    kernels::fast::dot_products(features_, 64, weights_, 4, fast);
    return same(plain, fast, 4);
  }

  bool stereo() {
    constexpr int kColumns = 9, kBlock = 3, kBlocks = kColumns - kBlock + 1;
    const int levels = 16 * (1 + below(3));
    uint16_t plain[kColumns * 48] = {}, fast[kColumns * 48] = {};
    const kernels::StereoRows rows[] = {{bytes_, bytes_ + 100}, {bytes_ + 200, bytes_ + 300}};
    kernels::plain::slide_costs(rows[0], rows[1], kColumns, levels, plain);
    kernels::fast::slide_costs(rows[0], rows[1], kColumns, levels, fast);
    kernels::CostMinimum plain_minima[kBlocks], fast_minima[kBlocks];
    kernels::plain::find_minima(plain, kBlocks, kBlock, levels, plain_minima);
    kernels::fast::find_minima(plain, kBlocks, kBlock, levels, fast_minima);
    return same(plain, fast, kColumns * levels) && same(plain_minima, fast_minima, kBlocks);
  }

 private:
  static constexpr int kStride = 96;

  int below(int limit) {
    state_ = state_ * 1664525U + 1013904223U;
    return static_cast<int>((state_ >> 8) % limit);
  }
  template <class T>
  static bool same(const T* a, const T* b, int count) {
    return __builtin_memcmp(static_cast<const void*>(a), static_cast<const void*>(b),
                            count * sizeof(T)) == 0;
  }

  uint32_t state_;
  int count_ = 1 + below(40);
  uint8_t bytes_[400];
  alignas(4) int16_t features_[4 * kStride];
  alignas(4) int16_t weights_[256];
};

inline const char* first_differing_kernel(uint32_t seed) {
  KernelCheck check(seed);
  if (!check.interpolation()) return "interpolation";
  if (!check.histograms()) return "histograms";
  if (!check.correlation()) return "correlation";
  return check.stereo() ? nullptr : "stereo";
}

}  // namespace tagalong::test
