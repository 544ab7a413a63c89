#pragma once

#include <array>

#include "host/learn/pocket/trainer.hpp"
#include "host/report/report.hpp"

namespace tagalong::learn {

// The paper's table 1.
struct BlockConfiguration {
  char name;
  int block;
  int stride;
};
inline constexpr std::array<BlockConfiguration, 6> kBlockConfigurations{
    {{'A', 1, 1}, {'B', 2, 2}, {'C', 2, 1}, {'D', 3, 1}, {'E', 4, 1}, {'F', 4, 2}}};

struct Sweep {
  Table table;
  Report report;
};

// The paper's section 6.3: every configuration against lambda at 9 bins, then the best three
// against the number of bins, scored on the validation part at one scale and with no threshold.
Sweep run_sweep(const PocketData& data, const PocketRecipe& base);

}  // namespace tagalong::learn
