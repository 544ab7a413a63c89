#pragma once

#include "core/trackers/hog.hpp"

namespace tagalong {

// A linear classifier of HOG windows, read in place from its file: this header, then the weights as
// int16 in kernels::Filter's order, then the CRC-32 of both. Everything is little-endian.
struct PocketModel {
  static constexpr uint32_t kMagic = 0x4B504754;  // "TGPK"
  static constexpr uint32_t kVersion = 1;
  // With features under 256, this keeps every window's sum within 32 bits.
  static constexpr int32_t kMaxTotalWeight = (1 << 23) - 1;

  struct Header {
    uint32_t magic = kMagic;
    uint32_t version = kVersion;
    HogLayout layout;
    float box_height = 0;    // m that the window covers on a person
    float weight_scale = 0;  // a window's score, a log-odds, is weight_scale * sum + bias
    float bias = 0;
    float threshold = 0;  // the score at which a search of the whole frame accepts a window
  };

  // `file` is aligned to 4 bytes and outlives the model.
  Status read(const void* file, size_t bytes);

  Header header;
  const int16_t* weights = nullptr;
};

// models/pocket.model
extern const uint8_t kShippedPocketModel[];
extern const size_t kShippedPocketModelSize;

}  // namespace tagalong
