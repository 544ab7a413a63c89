#pragma once

#include <stdint.h>

#include "core/base/math.hpp"
#include "core/kernels/forms.hpp"

namespace tagalong::kernels {

// A gradient is split between the nearest axis and the nearest diagonal, so it needs no angle and
// no root. Planes 0 to 3 are right, left, down and up. Planes 4 to 7 are down-right, up-left,
// down-left and up-right, in units of the diagonal. The last plane pools brightness itself.
constexpr int kDirections = 8;
constexpr int kPooledPlanes = kDirections + 1;
constexpr int kBandAlignment = 32;

// One cell's height of a patch, with a border of one pixel all round.
struct Band {
  const uint8_t* pixels;  // cell + 2 rows of pitch + 2 bytes
  int cell;               // pixels on a cell's side: 2 or 4
  int cells;              // across: a multiple of 4

  // Neighbouring cells overlap by half, so a band is one cell wider than it has cells.
  constexpr int width() const { return (cells + 1) * cell; }
  constexpr int pitch() const { return math::round_up(width(), kBandAlignment); }
};

// Pools each column with a triangle that is two cells high. `rising` carries the upper half from
// one band to the next; `sums` gets it plus this band's falling half. Both hold kPooledPlanes rows
// of `pitch`, whose padding is scratch.
using PoolBand = void(const Band& band, int16_t* rising, int16_t* sums);

// Pools the rows of sums across, with the same triangle, into one row of cells of each plane.
// The planes of `out` lie `plane_size` apart.
using PoolAcross = void(const Band& band, const int16_t* sums, int plane_size, float* out);

namespace plain {
PoolBand pool_band;
PoolAcross pool_across;
}  // namespace plain
namespace tuned {
PoolBand pool_band;
PoolAcross pool_across;
}  // namespace tuned

}  // namespace tagalong::kernels
