#include "host/learn/pose/stem_kernels.hpp"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/learn/pose/stem_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::learn::stem::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBorder = kKernel / 2;

// The image within a border of zeros.
template <class Value>
struct Padded {
  explicit Padded(const GreyView& image)
      : stride(image.width + 2 * kBorder),
        pixels(stride * (image.height + 2 * kBorder) + kPaddedKernel) {
    for (int y = 0; y < image.height; ++y) {
      const uint8_t* from = image.row(y);
      Value* HWY_RESTRICT to = &pixels[(y + kBorder) * stride + kBorder];
      for (int x = 0, width = image.width; x < width; ++x) to[x] = from[x];
    }
  }

  int stride;
  std::vector<Value> pixels;
};

void forward(const GreyView& image, const Filters& filters, float* out, uint16_t* winners) {
  const hn::CappedTag<float, 16> d;
  const hn::RebindToSigned<decltype(d)> ints;
  const hn::Rebind<uint16_t, decltype(d)> narrow;
  const Padded<float> padded(image);
  const int stride = padded.stride;
  const int channels = filters.channels;
  // Two pools at a time make eight independent sums, which keeps the multipliers busy.
  constexpr int kPatches = 8;
  const auto offset = [=](int patch) {
    return patch / 4 * 4 + patch % 2 * 2 + (patch & 2) * stride;
  };
  for (int y = 0; y < image.height; y += 4) {
    for (int x = 0; x < image.width; x += 8, out += 2 * channels, winners += 2 * channels) {
      const int corner = y * stride + x;
      for (int channel = 0; channel < channels; channel += hn::Lanes(d)) {
        hn::Vec<decltype(d)> sums[kPatches];
        for (auto& sum : sums) sum = hn::LoadU(d, filters.biases + channel);
        const float* weights = filters.weights + channel;
        HWY_UNROLL(1)
        for (int row = 0; row < kKernel; ++row) {
          const float* pixels = &padded.pixels[corner + row * stride];
          HWY_UNROLL(1)
          for (int column = 0; column < kKernel; ++column, weights += channels) {
            const auto weight = hn::LoadU(d, weights);
            for (int patch = 0; patch < kPatches; ++patch) {
              const auto pixel = hn::Set(d, pixels[offset(patch) + column]);
              sums[patch] = hn::MulAdd(weight, pixel, sums[patch]);
            }
          }
        }
        for (int pool = 0; pool < 2; ++pool) {
          auto best = sums[4 * pool];
          auto winner = hn::Set(ints, corner + offset(4 * pool));
          for (int patch = 4 * pool + 1; patch < 4 * pool + 4; ++patch) {
            winner = hn::IfThenElse(hn::RebindMask(ints, hn::Gt(sums[patch], best)),
                                    hn::Set(ints, corner + offset(patch)), winner);
            best = hn::Max(best, sums[patch]);
          }
          hn::StoreU(hn::ZeroIfNegative(best), d, out + pool * channels + channel);
          hn::StoreU(hn::DemoteTo(narrow, winner), narrow, winners + pool * channels + channel);
        }
      }
    }
  }
}

// Only the winning patch of each pool has a gradient, so this is a quarter of a convolution.
void add_gradients(const GreyView& image, const Outputs& outputs, float* weights, float* biases) {
  const hn::CappedTag<float, kPaddedKernel> d;
  const Padded<float> padded(image);
  const int channels = outputs.channels;
  const int row_size = image.width / 4 * channels;
  std::vector<float> live(row_size);
  for (int start = 0; start < image.height / 4 * row_size; start += row_size) {
    for (int i = 0; i < row_size; i += hn::Lanes(d)) {
      const auto gradient =
          hn::IfThenElseZero(hn::Gt(hn::LoadU(d, outputs.values + start + i), hn::Zero(d)),
                             hn::LoadU(d, outputs.gradients + start + i));
      hn::StoreU(gradient, d, &live[i]);
      float* bias = biases + i % channels;
      hn::StoreU(hn::Add(hn::LoadU(d, bias), gradient), d, bias);
    }
    for (int channel = 0; channel < channels; ++channel) {
      for (int column = 0; column < kKernel; column += hn::Lanes(d)) {
        float* kernel = weights + channel * kKernel * kPaddedKernel + column;
        hn::Vec<decltype(d)> sums[kKernel];
        for (int row = 0; row < kKernel; ++row) {
          sums[row] = hn::LoadU(d, kernel + row * kPaddedKernel);
        }
        for (int i = channel; i < row_size; i += channels) {
          const float* patch = &padded.pixels[outputs.winners[start + i] + column];
          for (int row = 0; row < kKernel; ++row) {
            sums[row] = hn::MulAdd(hn::Set(d, live[i]), hn::LoadU(d, patch + row * padded.stride),
                                   sums[row]);
          }
        }
        for (int row = 0; row < kKernel; ++row) {
          hn::StoreU(sums[row], d, kernel + row * kPaddedKernel);
        }
      }
    }
  }
}

// A plane holds one tap of every patch, so each moment is the dot product of two planes. The taps
// two rows down see the same plane, one row later.
void patch_moments(const GreyView& image, int32_t* moments) {
  const Padded<int16_t> padded(image);
  const int columns = image.width / 2;
  const int rows = image.height / 2 + kBorder;
  const int patches = columns * (image.height / 2);
  std::vector<int16_t> planes((2 * kKernel + 1) * rows * columns, 1);
  std::array<const int16_t*, kTaps + 1> taps{};
  for (int plane = 0; plane < 2 * kKernel; ++plane) {
    int16_t* HWY_RESTRICT to = &planes[plane * rows * columns];
    for (int y = 0; y < rows; ++y) {
      const int16_t* from =
          &padded.pixels[(2 * y + plane / kKernel) * padded.stride + plane % kKernel];
      for (int x = 0; x < columns; ++x) to[y * columns + x] = from[2 * x];
    }
    for (int tap = plane; tap < kTaps; tap += 2 * kKernel, to += columns) taps[tap] = to;
  }
  taps[kTaps] = &planes[2 * kKernel * rows * columns];
  for (int i = 0; i <= kTaps; ++i) {
    for (int j = i; j <= kTaps; ++j) {
      int32_t sum = 0;
      for (int at = 0; at < patches; ++at) sum += taps[i][at] * taps[j][at];
      moments[i * (kTaps + 1) + j] = moments[j * (kTaps + 1) + i] = sum;
    }
  }
}

}  // namespace tagalong::learn::stem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::learn::stem {
HWY_EXPORT(forward);
HWY_EXPORT(add_gradients);
HWY_EXPORT(patch_moments);

void forward(const GreyView& image, const Filters& filters, float* out, uint16_t* winners) {
  HWY_DYNAMIC_DISPATCH(forward)(image, filters, out, winners);
}

void add_gradients(const GreyView& image, const Outputs& outputs, float* weights, float* biases) {
  HWY_DYNAMIC_DISPATCH(add_gradients)(image, outputs, weights, biases);
}

void patch_moments(const GreyView& image, int32_t* moments) {
  HWY_DYNAMIC_DISPATCH(patch_moments)(image, moments);
}
}  // namespace tagalong::learn::stem
#endif
