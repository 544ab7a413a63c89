#include "host/pose/packed_mask.hpp"

#include <cstring>
#include <span>

namespace tagalong {

PackedMask::PackedMask(const cv::Mat& mask) {
  std::vector<Run> runs;
  row_starts_.reserve(mask.rows + 1);
  row_starts_.push_back(0);
  for (int y = 0; y < mask.rows; ++y) {
    const uint8_t* row = mask.ptr(y);
    for (int x = 0; x < mask.cols; ++x) {
      if (x == 0 || row[x] != runs.back().value || runs.back().length == kSlack) {
        runs.push_back({row[x], 0});
      }
      ++runs.back().length;
    }
    row_starts_.push_back(static_cast<uint32_t>(runs.size()));
  }
  runs_.assign(runs.begin(), runs.end());  // without the spare capacity
}

void PackedMask::unpack(int first_row, int rows, uint8_t* out) const {
  const Run* const runs = runs_.data();
  // A store of fixed size needs no branch, and the next run overwrites the excess.
  for (const Run run :
       std::span(runs + row_starts_.at(first_row), runs + row_starts_.at(first_row + rows))) {
    std::memset(out, run.value, kSlack);
    out += run.length;
  }
}

}  // namespace tagalong
