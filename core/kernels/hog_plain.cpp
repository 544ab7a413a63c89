#include "core/base/math.hpp"
#include "core/kernels/hog.hpp"

namespace tagalong::kernels::plain {
namespace {

void add_gradient(int gx, int gy, const Orientations& directions, int* histogram) {
  const int bins = directions.bins;
  if (bins == 1) {
    histogram[0] += math::max(math::abs(gx), math::abs(gy));
    return;
  }
  if (gy < 0 || (gy == 0 && gx < 0)) {
    gx = -gx;
    gy = -gy;
  }
  // How far the gradient lies past a direction. The one after the last is the first, reversed.
  const auto past = [&](int bin) {
    return bin == bins ? -256 * gy : directions.x[bin] * gy - directions.y[bin] * gx;
  };
  int below = 0;
  while (past(below + 1) > 0) ++below;
  histogram[below] += -past(below + 1) >> 8;
  histogram[below + 1 == bins ? 0 : below + 1] += past(below) >> 8;
}

}  // namespace

void cell_histograms(const uint8_t* pixels, int stride, int cell, const Orientations& bins,
                     int count, const Planes& out) {
  for (int position = 0; position < count; ++position) {
    int histogram[kMaxHogBins] = {};
    for (int y = 1; y <= cell; ++y) {
      const uint8_t* pixel = pixels + y * stride + position * cell + 1;
      for (int x = 0; x < cell; ++x, ++pixel) {
        add_gradient(pixel[1] - pixel[-1], pixel[stride] - pixel[-stride], bins, histogram);
      }
    }
    for (int bin = 0; bin < 2 * out.count; ++bin) {
      out.at(position, bin) = static_cast<int16_t>(histogram[bin]);
    }
  }
}

void normalise_blocks(const Planes& blocks, int count, int floor, int extra_bits) {
  for (int position = 0; position < count; ++position) {
    int sum = floor;
    for (int channel = 0; channel < 2 * blocks.count; ++channel)
      sum += blocks.at(position, channel);
    const int gain = (1 << (16 + extra_bits)) / sum;
    for (int channel = 0; channel < 2 * blocks.count; ++channel) {
      int16_t& value = blocks.at(position, channel);
      value = static_cast<int16_t>(value * gain >> (8 + extra_bits));
    }
  }
}

void correlate_row(const Filter& filter, const int16_t* const* feature_rows, int count,
                   int32_t* scores) {
  for (int position = 0; position < count; ++position) {
    const int16_t* weight = filter.weights;
    int32_t sum = 0;
    for (int row = 0; row < filter.rows; ++row) {
      for (int plane = 0; plane < filter.planes; ++plane) {
        const int16_t* feature = feature_rows[row] + plane * filter.plane_stride + 2 * position;
        for (int i = 0; i < 2 * filter.columns; ++i) sum += *weight++ * feature[i];
      }
    }
    scores[position] = sum;
  }
}

void dot_products(const int16_t* features, int length, const int16_t* weights, int units,
                  int32_t* sums) {
  for (int unit = 0; unit < units; ++unit) {
    int32_t sum = 0;
    for (int i = 0; i < length; ++i) sum += features[i] * *weights++;
    sums[unit] = sum;
  }
}

}  // namespace tagalong::kernels::plain
