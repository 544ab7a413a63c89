#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/struck_features.hpp"

namespace tagalong {

// Numbered feature vectors, laid out so that another is compared with all of them at once.
class KernelBasis {
 public:
  // `capacity` is a multiple of kernels::kTableGroup.
  void reserve(const FeatureLayout& layout, int capacity, Arena& arena);
  void clear();
  void put(int slot, const uint8_t* features);
  // The kernel with the first `count` slots, rounded up to a whole group; returns that number.
  int compare(const uint8_t* features, int count, float* row) const;

 private:
  FeatureLayout layout_;
  int capacity_ = 0;
  uint8_t* tables_ = nullptr;  // one for each part of the layout
  int32_t* energies_ = nullptr;
};

}  // namespace tagalong
