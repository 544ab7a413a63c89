#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace tagalong::learn {

// The share of the first learning rate that is left: half a cosine, from 1 to 0.
inline double decay(int64_t step, int64_t steps) {
  return 0.5 + 0.5 * std::cos(std::numbers::pi * static_cast<double>(step) / steps);
}

}  // namespace tagalong::learn
