#pragma once

#include <cstdint>
#include <vector>

#include "core/image/view.hpp"

namespace tagalong::learn {

inline constexpr int kOutputs = 4;  // x, y, z, phi

struct Batch {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;  // [image][row][column]
  std::vector<float> labels;    // [image][output]

  int64_t size() const { return static_cast<int64_t>(labels.size()) / kOutputs; }
  GreyView image(int64_t index) const {
    return {&pixels[index * width * height], width, height, width};
  }
};

}  // namespace tagalong::learn
