#pragma once

#include <stdint.h>

#include "core/kernels/forms.hpp"

// Costs are stored column by column, `levels` of them each. Level i is disparity levels - 1 - i, so
// that a column's candidates are neighbouring pixels of the right row.
namespace tagalong::kernels {

constexpr int kStereoLevelMultiple = 16;
constexpr int kMaxStereoLevels = 256;

struct StereoRows {
  const uint8_t* left;   // `count` pixels
  const uint8_t* right;  // count + levels - 1 pixels
};

// Adds the absolute differences of the rows entering a block, and takes off those leaving it.
using SlideCosts = void(StereoRows entering, StereoRows leaving, int count, int levels,
                        uint16_t* columns);

struct CostMinimum {
  uint16_t level;  // the first with the least cost
  uint16_t cost;
  uint16_t before;  // the costs at the levels on either side, or `cost` where there is none
  uint16_t after;
  uint16_t rival;  // the least cost two or more levels away
};

// The best level of each of `count` blocks of `block` neighbouring columns.
using FindMinima = void(const uint16_t* columns, int count, int block, int levels,
                        CostMinimum* out);

inline CostMinimum minimum_at(const uint16_t* sums, int levels, int level, uint16_t rival) {
  return {static_cast<uint16_t>(level), sums[level], sums[level > 0 ? level - 1 : level],
          sums[level + 1 < levels ? level + 1 : level], rival};
}

namespace plain {
SlideCosts slide_costs;
FindMinima find_minima;
}  // namespace plain
namespace tuned {
SlideCosts slide_costs;
FindMinima find_minima;
}  // namespace tuned

}  // namespace tagalong::kernels
