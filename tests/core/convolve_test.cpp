#include "core/kernels/convolve.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "tests/support/kernel_forms.hpp"

namespace tagalong::kernels {
namespace {

struct Form {
  MeasureConvolution* measure;
  PrepareFilters* prepare;
  Convolve* convolve;
};

struct Case {
  LayerShape shape;
  int step = 0;  // bytes between pixels
  std::vector<uint8_t> input;
  std::vector<int8_t> weights;
  std::vector<Rescale> rescales;  // none for a last layer

  int64_t sum(int x, int y, int channel) const {
    int64_t total = 0;
    for (int tap = 0; tap < shape.taps(); ++tap) {
      const int cell = tap / shape.input_channels;
      const int column = x * shape.stride - shape.padding + cell % shape.kernel_width;
      const int row = y * shape.stride - shape.padding + cell / shape.kernel_width;
      if (column < 0 || row < 0 || column >= shape.input_width || row >= shape.input_height)
        continue;
      total += weights[shape.weight_index(channel, tap)] *
               input[(row * shape.input_width + column) * step + tap % shape.input_channels];
    }
    return total;
  }

  // The textbook order: every window is rescaled, and then they are pooled.
  std::vector<int32_t> expected() const {
    std::vector<int32_t> outputs(shape.outputs(), INT32_MIN);
    for (int y = 0; y < shape.height() * shape.pool; ++y) {
      for (int x = 0; x < shape.width() * shape.pool; ++x) {
        for (int channel = 0; channel < shape.channels; ++channel) {
          int64_t value = sum(x, y, channel);
          if (!rescales.empty()) {
            const Rescale& rescale = rescales[channel];
            value =
                std::clamp<int64_t>((value * rescale.multiplier + rescale.offset()) >> 32, 0, 255);
          }
          int32_t& out =
              outputs[(y / shape.pool * shape.width() + x / shape.pool) * shape.channels + channel];
          out = std::max(out, static_cast<int32_t>(value));
        }
      }
    }
    return outputs;
  }

  // Every buffer has just the size that the form asks for, so the sanitizer sees any overrun.
  std::vector<int32_t> run(const Form& form) const {
    const ConvolutionMemory memory = form.measure(shape);
    std::vector<uint8_t> prepared(memory.prepared_bytes);
    std::vector<uint8_t> scratch(memory.scratch_bytes, 0xA5);
    const Filters filters{shape, weights.data(), rescales.empty() ? nullptr : rescales.data(),
                          prepared.data()};
    form.prepare(filters, prepared.data());
    std::vector<int32_t> sums(shape.outputs());
    std::vector<uint8_t> bytes(shape.outputs());
    void* output = rescales.empty() ? static_cast<void*>(sums.data()) : bytes.data();
    form.convolve({filters, input.data(), shape.input_width * step, step, output, 0, shape.tiles(),
                   0, shape.channels},
                  scratch.data());
    return rescales.empty() ? sums : std::vector<int32_t>(bytes.begin(), bytes.end());
  }

  void expect_from_every_form(const std::vector<int32_t>& outputs) const {
    ASSERT_EQ(run({plain::measure_convolution, plain::prepare_filters, plain::convolve}), outputs);
    test::for_each_form([&] {
      ASSERT_EQ(run({fast::measure_convolution, fast::prepare_filters, fast::convolve}), outputs);
    });
  }
};

Case random_case(int trial, std::mt19937& random) {
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const bool last = trial % 5 == 0;
  const bool stem = trial % 4 == 1;
  Case made;
  LayerShape& shape = made.shape;
  shape = {between(8, 19),
           between(8, 11),
           stem ? 1 : between(1, 9),
           stem ? 5 : between(1, 5),
           stem ? 5 : between(1, 5),
           between(1, 2),
           0,
           last ? 1 : between(1, 2),
           between(1, 50)};
  shape.padding = between(0, std::min(shape.kernel_width, shape.kernel_height) - 1);
  made.step = shape.input_channels == 1 ? between(1, 2) : shape.input_channels;
  made.input.resize((shape.input_width * shape.input_height - 1) * made.step +
                    shape.input_channels);
  for (uint8_t& value : made.input) value = static_cast<uint8_t>(random());
  made.weights.resize(shape.stored_weights());
  for (int channel = 0; channel < shape.channels; ++channel) {
    for (int tap = 0; tap < shape.taps(); ++tap) {
      made.weights[shape.weight_index(channel, tap)] = static_cast<int8_t>(random());
    }
    if (!last) {
      made.rescales.push_back({static_cast<uint32_t>(random()), between(-50, 200),
                               between(0, INT32_MAX - 1) >> between(4, 10)});
    }
  }
  return made;
}

TEST(ConvolveKernel, MatchesTheTextbookOnAnyShape) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 80; ++trial) {
    SCOPED_TRACE(trial);
    const Case made = random_case(trial, random);
    made.expect_from_every_form(made.expected());
  }
}

TEST(ConvolveKernel, RoundsTiesUpOnBothSidesOfZeroAndSaturates) {
  constexpr uint32_t kHalf = 1U << 31;
  constexpr int32_t kQuarter = 1 << 30;
  const Case made{{4, 1, 1, 1, 1, 1, 0, 1, 4},
                  1,
                  {1, 2, 6, 255},
                  {1, -1, 0, 0, 1, -128, 0, 0},
                  {{kHalf, 0, kQuarter},        // x / 4, halves up
                   {kHalf, 10, kQuarter},       // 10 - x / 4, halves up
                   {kHalf - 1, 254, kQuarter},  // just short of the tie
                   {0, 100, kQuarter}}};        // 100 - 32 x
  made.expect_from_every_form({0, 10, 254, 68, 1, 10, 254, 36, 2, 9, 255, 0, 64, 0, 255, 0});
}

// Pairs of these products overflow 16 bits, which is where byte multiply instructions saturate.
TEST(ConvolveKernel, HoldsTheLargestSums) {
  Case made{{32, 32, 32, 32, 32, 1, 0, 1, 2}, 32, std::vector<uint8_t>(1 << 15, 255), {}, {}};
  for (int tap = 0; tap < 1 << 15; ++tap) made.weights.insert(made.weights.end(), {-128, 127});
  made.expect_from_every_form({-128 * 255 * (1 << 15), 127 * 255 * (1 << 15)});
  made.rescales = {{0, 1 << 29, INT32_MAX}, {0, -(1 << 29), INT32_MAX}};
  made.expect_from_every_form({255, 0});
}

}  // namespace
}  // namespace tagalong::kernels
