#include "core/kernels/directions.hpp"
#include "core/kernels/dsp.hpp"

namespace tagalong::kernels::tuned {

// The definition already packs two sums in a word, and touches three planes of the nine.
void pool_band(const Band& band, int16_t* rising, int16_t* sums) {
  plain::pool_band(band, rising, sums);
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
