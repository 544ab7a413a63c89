#include "core/kernels/dsp.hpp"
#include "core/kernels/hog.hpp"

namespace tagalong::kernels::tuned {
namespace {

using dsp::even_bytes;
using dsp::load;
using dsp::odd_bytes;

// Four pixels' votes for the four directions, a byte each.
struct Votes {
  uint32_t across, diagonal, down, antidiagonal;
};

[[gnu::always_inline]] inline Votes votes_of(const uint8_t* pixels, int stride) {
  const uint32_t left = load(pixels - 1), right = load(pixels + 1);
  const uint32_t above = load(pixels - stride), below = load(pixels + stride);
  const uint32_t east = __uqsub8(right, left), west = __uqsub8(left, right);
  const uint32_t south = __uqsub8(below, above), north = __uqsub8(above, below);
  const uint32_t gx = east | west, gy = south | north;
  const uint32_t across = __uqsub8(gx, gy);
  // A pixel's smaller component goes to the diagonal where the two have the same sign.
  const uint32_t diagonal = gx - __uqsub8(east, south) - __uqsub8(west, north);
  return {across, diagonal, __uqsub8(gy, gx), gx - across - diagonal};
}

// Adds neighbouring bytes, which leaves a 16-bit lane for each of two cells.
uint32_t cell_sums(uint32_t votes) { return even_bytes(votes) + odd_bytes(votes); }

void store_two_cells(int16_t* to, uint32_t first_channel, uint32_t second_channel) {
  uint32_t low, high;
  asm("pkhbt %0, %1, %2, lsl #16" : "=r"(low) : "r"(first_channel), "r"(second_channel));
  asm("pkhtb %0, %1, %2, asr #16" : "=r"(high) : "r"(second_channel), "r"(first_channel));
  dsp::store(to, low);
  dsp::store(to + 2, high);
}

// `Windows` neighbours share each load: the features slide through registers past the weights.
// `Columns` of 0 takes the filter's width at run time, at the price of moving those registers.
template <int Columns, int Windows>
[[gnu::noinline, gnu::optimize("no-schedule-insns")]] void correlate_block(
    const Filter& filter, const int16_t* const* feature_rows, int position, int32_t* scores) {
  const int columns = Columns > 0 ? Columns : filter.columns;
  int32_t sums[Windows] = {};
  const int16_t* weights = filter.weights;
  for (int row = 0; row < filter.rows; ++row) {
    const int16_t* features = feature_rows[row] + 2 * position;
    for (int plane = filter.planes; plane > 0; --plane) {
      uint32_t window[Windows];
#pragma GCC unroll 8
      for (int i = 1; i < Windows; ++i) window[i] = load(features + 2 * (i - 1));
#pragma GCC unroll 12
      for (int column = 0; column < columns; ++column) {
        const uint32_t weight = load(weights + 2 * column);
#pragma GCC unroll 8
        for (int i = 0; i < Windows; ++i) {
          window[i] = i + 1 < Windows ? window[i + 1] : load(features + 2 * (column + i));
          sums[i] = __smlad(window[i], weight, sums[i]);
        }
      }
      weights += 2 * columns;
      features += filter.plane_stride;
    }
  }
  for (int i = 0; i < Windows; ++i) scores[position + i] = sums[i];
}

template <int Columns>
void correlate(const Filter& filter, const int16_t* const* feature_rows, int count,
               int32_t* scores) {
  int position = 0;
  for (; count - position > 3; position += 5) {
    correlate_block<Columns, 5>(filter, feature_rows, position, scores);
  }
  if (position < count) correlate_block<Columns, 3>(filter, feature_rows, position, scores);
}

}  // namespace

void cell_histograms(const uint8_t* pixels, int stride, int cell, const Orientations& bins,
                     int count, const Planes& out) {
  if (cell != 2 || bins.bins != 4)
    return plain::cell_histograms(pixels, stride, cell, bins, count, out);
  const int to_second_plane = out.stride;
  pixels += stride + 1;
  for (int16_t *to = out.data, *end = to + 2 * count; to < end; to += 4, pixels += 4) {
    const Votes top = votes_of(pixels, stride);
    const Votes bottom = votes_of(pixels + stride, stride);
    store_two_cells(to, cell_sums(top.across) + cell_sums(bottom.across),
                    cell_sums(top.diagonal) + cell_sums(bottom.diagonal));
    store_two_cells(to + to_second_plane, cell_sums(top.down) + cell_sums(bottom.down),
                    cell_sums(top.antidiagonal) + cell_sums(bottom.antidiagonal));
  }
}

// A channel times the gain stays under 65536, so one multiply scales a pair.
void normalise_blocks(const Planes& blocks, int count, int floor, int extra_bits) {
  if (blocks.count != 2 || extra_bits != 0)
    return plain::normalise_blocks(blocks, count, floor, extra_bits);
  int16_t* first = blocks.data;
  int16_t* second = first + blocks.stride;
#pragma GCC unroll 4
  for (int i = 0; i < 2 * count; i += 2) {
    const uint32_t low = load(first + i), high = load(second + i);
    const uint32_t gain = (1U << 16) / __smlad(low + high, 0x10001, floor);
    dsp::store(first + i, odd_bytes(low * gain));
    dsp::store(second + i, odd_bytes(high * gain));
  }
}

void correlate_row(const Filter& filter, const int16_t* const* feature_rows, int count,
                   int32_t* scores) {
  constexpr int kDefaultColumns = 12;
  (filter.columns == kDefaultColumns ? correlate<kDefaultColumns>
                                     : correlate<0>)(filter, feature_rows, count, scores);
}

[[gnu::optimize("no-schedule-insns")]] void dot_products(const int16_t* features, int length, const int16_t* weights, int units, int32_t* sums) {
  // Aligned pairs of words load in one instruction.
  using Words [[gnu::may_alias, gnu::aligned(4)]] = uint64_t;
  const auto* const first = reinterpret_cast<const Words*>(features);
  const int stride = length / 4;
  for (int unit = 0; unit < units; unit += 2) {
    const auto* one = reinterpret_cast<const Words*>(weights) + unit * stride;
    const Words* other = one + stride;
    int32_t sum = 0, other_sum = 0;
    for (const Words* from = first; from < first + stride; from += 8, one += 8, other += 8) {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) {
        const uint64_t four = from[i];
        const auto add = [four](uint64_t by, int32_t to) { return __smlad(four >> 32, by >> 32, __smlad(four, by, to)); };
        sum = add(one[i], sum);
        other_sum = add(other[i], other_sum);
      }
    }
    sums[unit] = sum;
    sums[unit + 1] = other_sum;
  }
}

}  // namespace tagalong::kernels::tuned
