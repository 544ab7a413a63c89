#include "core/base/math.hpp"
#include "core/kernels/stereo.hpp"

namespace tagalong::kernels::plain {

void slide_costs(StereoRows entering, StereoRows leaving, int count, int levels,
                 uint16_t* columns) {
  for (int x = 0; x < count; ++x) {
    for (int level = 0; level < levels; ++level, ++columns) {
      *columns += math::abs(entering.left[x] - entering.right[x + level]) -
                  math::abs(leaving.left[x] - leaving.right[x + level]);
    }
  }
}

void find_minima(const uint16_t* columns, int count, int block, int levels, CostMinimum* out) {
  uint16_t sums[kMaxStereoLevels] = {};
  for (int x = 1 - block; x < count; ++x, columns += levels) {
    for (int level = 0; level < levels; ++level) {
      sums[level] += columns[level] - (x > 0 ? columns[level - block * levels] : 0);
    }
    if (x < 0) continue;
    int best = 0;
    for (int level = 1; level < levels; ++level) best = sums[level] < sums[best] ? level : best;
    uint16_t rival = UINT16_MAX;
    for (int level = 0; level < levels; ++level) {
      if (math::abs(level - best) > 1) rival = math::min(rival, sums[level]);
    }
    out[x] = minimum_at(sums, levels, best, rival);
  }
}

}  // namespace tagalong::kernels::plain
