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
  dsp::store(to, dsp::low_halves(first_channel, second_channel));
  dsp::store(to + 2, dsp::high_halves(first_channel, second_channel));
}

// `Groups` times, four columns of the filter on `Windows` neighbours: 20 dual multiply-adds for 6
// loads. It fills 13 registers, which GCC does not manage by itself. Both pointers move on.
template <int Groups, int Windows>
[[gnu::always_inline]] inline void add_columns(const int16_t*& weights, const int16_t*& features,
                                               int32_t (&sums)[5]) {
  uint32_t w0, w1, w2, w3, even, odd;
  asm(R"(
    .macro into window, sum, feature, weight
      .if \window < %c[windows]
        smlad \sum, \feature, \weight, \sum
      .endif
    .endm
    .rept %c[groups]
      ldrd %[w0], %[w1], [%[weights]], #8
      ldrd %[w2], %[w3], [%[weights]], #8
      ldrd %[even], %[odd], [%[features]], #8
      into 0, %[s0], %[even], %[w0]
      into 0, %[s0], %[odd], %[w1]; into 1, %[s1], %[odd], %[w0]
      ldrd %[even], %[odd], [%[features]], #8
      into 0, %[s0], %[even], %[w2]; into 1, %[s1], %[even], %[w1]; into 2, %[s2], %[even], %[w0]
      into 0, %[s0], %[odd], %[w3]; into 1, %[s1], %[odd], %[w2]; into 2, %[s2], %[odd], %[w1]
      into 3, %[s3], %[odd], %[w0]
      ldrd %[even], %[odd], [%[features]]
      into 1, %[s1], %[even], %[w3]; into 2, %[s2], %[even], %[w2]; into 3, %[s3], %[even], %[w1]
      into 4, %[s4], %[even], %[w0]
      into 2, %[s2], %[odd], %[w3]; into 3, %[s3], %[odd], %[w2]; into 4, %[s4], %[odd], %[w1]
      .if %c[windows] > 3
        ldrd %[even], %[odd], [%[features], #8]
      .endif
      into 3, %[s3], %[even], %[w3]; into 4, %[s4], %[even], %[w2]
      into 4, %[s4], %[odd], %[w3]
    .endr
    .purgem into)"
      : [s0] "+r"(sums[0]), [s1] "+r"(sums[1]), [s2] "+r"(sums[2]), [s3] "+r"(sums[3]),
        [s4] "+r"(sums[4]), [weights] "+r"(weights), [features] "+r"(features), [w0] "=&r"(w0),
        [w1] "=&r"(w1), [w2] "=&r"(w2), [w3] "=&r"(w3), [even] "=&r"(even), [odd] "=&r"(odd)
      : [groups] "i"(Groups), [windows] "i"(Windows)
      : "memory");
}

// Two aligned words in one load, stepping past them.
[[gnu::always_inline]] inline void take_two(const int16_t*& from, uint32_t& first,
                                            uint32_t& second) {
  asm volatile("ldrd %0, %1, [%2], #8" : "=&r"(first), "=&r"(second), "+r"(from) : : "memory");
}
// Volatile, so that it stays between the loads and frees their registers.
[[gnu::always_inline]] inline void multiply_add(int32_t& sum, uint32_t a, uint32_t b) {
  asm volatile("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(a), "r"(b));
}

// `Columns` and `Planes` of 0 take the filter's at run time.
template <int Columns, int Planes, int Windows>
[[gnu::noinline]] void correlate_block(const Filter& filter, const int16_t* const* feature_rows,
                                       int position, int32_t* scores) {
  const int columns = Columns > 0 ? Columns : filter.columns;
  const int planes = Planes > 0 ? Planes : filter.planes;
  const int to_next_plane = filter.plane_stride - 2 * columns;
  int32_t sums[5] = {};
  const int16_t* weights = filter.weights;
  for (const auto* end = feature_rows + filter.rows; feature_rows < end; ++feature_rows) {
    const int16_t* features = *feature_rows + 2 * position;
#pragma GCC unroll 2
    for (int plane = 0; plane < planes; ++plane, features += to_next_plane) {
      constexpr int kGroups = Columns > 0 ? Columns / 4 : 1;
      for (int group = 0; group < columns / 4; group += kGroups)
        add_columns<kGroups, Windows>(weights, features, sums);
      for (int rest = 0; rest < columns % 4; ++rest, weights += 2, features += 2) {
        for (int i = 0; i < Windows; ++i)
          multiply_add(sums[i], load(features + 2 * i), load(weights));
      }
    }
  }
  for (int i = 0; i < Windows; ++i) scores[position + i] = sums[i];
}

template <int Columns, int Planes>
void correlate(const Filter& filter, const int16_t* const* feature_rows, int count,
               int32_t* scores) {
  int position = 0;
  for (; count - position > 3; position += 5)
    correlate_block<Columns, Planes, 5>(filter, feature_rows, position, scores);
  if (count - position == 3)
    return correlate_block<Columns, Planes, 3>(filter, feature_rows, position, scores);
  if (position < count) correlate_block<Columns, Planes, 2>(filter, feature_rows, position, scores);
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
  const bool is_default = filter.columns == 12 && filter.planes == 2;
  (is_default ? correlate<12, 2> : correlate<0, 0>)(filter, feature_rows, count, scores);
}

void dot_products(const int16_t* features, int length, const int16_t* weights, int units,
                  int32_t* sums) {
  for (int unit = 0; unit < units; unit += kDotUnits, weights += kDotUnits * length) {
    const int16_t* rows[kDotUnits];
    int32_t totals[kDotUnits] = {};
    for (int i = 0; i < kDotUnits; ++i) rows[i] = weights + i * length;
    for (const int16_t *from = features, *end = from + length; from < end;) {
#pragma GCC unroll 8
      for (int step = 0; step < kDotMultiple / 4; ++step) {
        uint32_t feature[2], weight[2];
        take_two(from, feature[0], feature[1]);
#pragma GCC unroll 4
        for (int i = 0; i < kDotUnits; ++i) {
          take_two(rows[i], weight[0], weight[1]);
          multiply_add(totals[i], feature[0], weight[0]);
          multiply_add(totals[i], feature[1], weight[1]);
        }
      }
    }
    for (int i = 0; i < kDotUnits; ++i) sums[unit + i] = totals[i];
  }
}

}  // namespace tagalong::kernels::tuned
