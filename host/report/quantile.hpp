#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace tagalong {

// Of the finite values, between the two nearest ranks. NaN if there is none.
inline double quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  const double rank = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(rank);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], rank - below);
}

}  // namespace tagalong
