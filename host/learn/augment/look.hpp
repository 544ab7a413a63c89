#pragma once

#include <array>
#include <cstdint>

namespace tagalong {

// How one sample is photographed, in the order of the steps. The defaults change nothing.
// Brightness runs from 0 to 1.
struct Look {
  float exposure = 1;   // times this, clipped
  float gamma = 1;      // to the power of 1 / gamma
  float range_low = 0;  // from here, `range` is stretched over 0..1
  float range = 1;
  bool blur = false;  // a 3x3 box
  float noise = 0;    // the standard deviation, in grey levels up to 60
  uint64_t noise_seed = 0;
  float vignette = 0;         // times 1 - vignette * (1 - a Gaussian about the centre)
  float vignette_sigma = 50;  // pixels
  bool mirror = false;

  bool changes_tones() const { return exposure != 1 || gamma != 1 || range_low != 0 || range != 1; }
  // Exposure, gamma and range as one table.
  std::array<uint8_t, 256> tone_curve() const;
};

}  // namespace tagalong
