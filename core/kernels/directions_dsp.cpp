#include "core/kernels/directions.hpp"
#include "core/kernels/dsp.hpp"

namespace tagalong::kernels::tuned {
namespace {

// The gradients of four pixels in a row, as bytes of which one in each opposite pair is zero.
struct Slopes {
  uint32_t right;
  uint32_t left;
  uint32_t down;
  uint32_t up;
  uint32_t pixels;

  static uint32_t lesser(uint32_t a, uint32_t b) { return a - __uqsub8(a, b); }

  uint32_t share(int plane) const {
    const uint32_t shares[] = {
        __uqsub8(right, down | up), __uqsub8(left, down | up), __uqsub8(down, right | left),
        __uqsub8(up, right | left), lesser(right, down),       lesser(left, up),
        lesser(left, down),         lesser(right, up),         pixels};
    return shares[plane];
  }
};

// No sum passes 16 bits, so one addition serves two columns.
template <int Cell>
void pool_columns(const Band band, int16_t* rising, int16_t* sums) {
  const int pitch = band.pitch();
  const int down = pitch + 2;
  for (int x = 0; x < band.width(); x += 4) {
    Slopes rows[Cell];
    const uint8_t* pixel = band.pixels + down + x + 1;
    for (int y = 0; y < Cell; ++y, pixel += down) {
      const uint32_t left = dsp::load(pixel - 1);
      const uint32_t right = dsp::load(pixel + 1);
      const uint32_t above = dsp::load(pixel - down);
      const uint32_t below = dsp::load(pixel + down);
      rows[y] = {__uqsub8(right, left), __uqsub8(left, right), __uqsub8(below, above),
                 __uqsub8(above, below), dsp::load(pixel)};
    }
#pragma GCC unroll 9
    for (int plane = 0; plane < kPooledPlanes; ++plane) {
      // Columns 0 and 2, then 1 and 3. Summing the running totals weighs the rows Cell, ..., 2, 1.
      uint32_t totals[2] = {};
      uint32_t ramps[2] = {};
      for (const Slopes& row : rows) {
        const uint32_t share = row.share(plane);
        ramps[0] += totals[0] = __uxtab16(totals[0], share);
        ramps[1] += totals[1] += dsp::odd_bytes(share);
      }
      const auto finish = [&](int at, uint32_t total, uint32_t ramp) {
        const uint32_t falling = 2 * ramp - total;
        dsp::store(sums + at, dsp::load(rising + at) + falling);
        dsp::store(rising + at, 2 * Cell * total - falling);
      };
      finish(plane * pitch + x, dsp::low_halves(totals[0], totals[1]),
             dsp::low_halves(ramps[0], ramps[1]));
      finish(plane * pitch + x + 2, dsp::high_halves(totals[0], totals[1]),
             dsp::high_halves(ramps[0], ramps[1]));
    }
  }
}

}  // namespace

void pool_band(const Band& band, int16_t* rising, int16_t* sums) {
  (band.cell == 2 ? pool_columns<2> : pool_columns<4>)(band, rising, sums);
}

void pool_across(const Band& band, const int16_t* sums, int plane_size, float* out) {
  const int cells = band.cells;
  for (int plane = 0; plane < kPooledPlanes; ++plane, sums += band.pitch(), out += plane_size) {
    const auto add = [sums](int at, uint32_t first, uint32_t second, int32_t total) {
      return __smlad(dsp::load(sums + at), first | second << 16, total);
    };
    if (band.cell == 2) {
      for (int x = 0; x < cells; ++x) out[x] = add(2 * x, 1, 3, add(2 * x + 2, 3, 1, 0));
    } else {
      for (int x = 0, at = 0; x < cells; ++x, at += 4) {
        out[x] = add(at, 1, 3, add(at + 2, 5, 7, add(at + 4, 7, 5, add(at + 6, 3, 1, 0))));
      }
    }
  }
}

}  // namespace tagalong::kernels::tuned
