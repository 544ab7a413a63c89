#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace tagalong {

// An 8-bit mask as runs of equal pixels: a person takes a tenth to a quarter of the plain size.
class PackedMask {
 public:
  // unpack() may write this many bytes past the last row.
  static constexpr int kSlack = 32;

  explicit PackedMask(const cv::Mat& mask);

  // Writes whole rows, densely.
  void unpack(int first_row, int rows, uint8_t* out) const;

 private:
  struct Run {
    uint8_t value;
    uint8_t length;
  };

  std::vector<Run> runs_;
  std::vector<uint32_t> row_starts_;
};

}  // namespace tagalong
