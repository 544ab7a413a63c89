#include "core/kernels/interpolate.hpp"

namespace tagalong::kernels::plain {

void interpolate_row(const RowPair& rows, int32_t position, int32_t advance, int count,
                     uint8_t* out) {
  const RowPair local = rows;  // writes to `out` could alias the caller's
  for (int i = 0; i < count; ++i, position += advance) {
    out[i] = interpolate(local, (position >> 16) * local.step, local.step,
                         interpolation_weight(position));
  }
}

}  // namespace tagalong::kernels::plain
