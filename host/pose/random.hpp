#pragma once

#include <cstdint>
#include <initializer_list>
#include <opencv2/core.hpp>

namespace tagalong {

// A generator that depends on these numbers alone, and is unrelated to that of any others.
// cv::RNG draws the same everywhere, which the standard distributions do not promise.
inline cv::RNG random_for(std::initializer_list<uint64_t> keys) {
  uint64_t state = 0;
  for (const uint64_t key : keys) {  // SplitMix64
    state += key + 0x9E3779B97F4A7C15;
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
    state ^= state >> 31;
  }
  return {state};
}

}  // namespace tagalong
