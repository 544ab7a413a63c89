#pragma once

#include "core/trackers/hog.hpp"

namespace tagalong {

// The Pocket Tracker's two stages, read in place from their file. The first is the paper's linear
// classifier, which scans. The second, one hidden layer, checks and aligns its few best windows.
//
// The file is little-endian: the header; a HiddenUnit for each; the scan's int16 weights in
// kernels::Filter's order; those of each hidden unit; and the CRC-32 of all that.
struct PocketModel {
  static constexpr uint32_t kMagic = 0x4B504754;  // "TGPK"
  static constexpr uint32_t kVersion = 1;
  static constexpr int kMaxHiddenUnits = 64;
  // With features under 256, this keeps every sum within 32 bits.
  static constexpr int32_t kMaxTotalWeight = (1 << 23) - 1;

  // Shifts are in window heights, and growth is a share of the window's size.
  enum Output { kScore, kShiftX, kShiftY, kGrowth, kOutputs };

  struct Header {
    uint32_t magic = kMagic;
    uint32_t version = kVersion;
    HogLayout layout;
    float box_height = 0;    // m that the window covers on a person
    float weight_scale = 0;  // the scan's score, a log-odds, is weight_scale * sum + bias
    float bias = 0;
    float threshold = 0;       // of the last stage's score, to accept a window
    int32_t hidden_units = 0;  // 0 leaves the paper's detector alone
    float output_bias[kOutputs] = {};
  };

  struct HiddenUnit {
    float weight_scale;  // its activation is max(0, weight_scale * sum + bias)
    float bias;
    float output_weights[kOutputs];
  };

  // `file` is aligned to 4 bytes and outlives the model.
  Status read(const void* file, size_t bytes);

  Header header;
  const int16_t* weights = nullptr;
  const HiddenUnit* units = nullptr;
  const int16_t* unit_weights = nullptr;
};

// models/pocket.model
extern const uint8_t kShippedPocketModel[];
extern const size_t kShippedPocketModelSize;

}  // namespace tagalong
