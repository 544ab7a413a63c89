#pragma once

#include <array>
#include <span>

#include "host/io/box_file.hpp"

namespace tagalong {

constexpr int kPrecisionPixels = 20;
constexpr float kWrongOverlap = 0.1F;

// One pass over a sequence, leaving out its first frame. A reported loss counts as no overlap.
// Shares are of the frames that show the target, except `wrong`, which is of all.
struct TrackingScores {
  double auc = 0;        // mean overlap: the area under `success`, and the paper's ATA
  double precision = 0;  // centres within kPrecisionPixels
  double otp = 0;
  double failure_rate = 0;
  double wrong = 0;         // a box is reported, and overlaps by under kWrongOverlap
  double milliseconds = 0;  // of processor time per update; NaN for results read from files
  std::array<double, 51> success{};   // overlap above 0, 0.02 ... 1
  std::array<double, 51> nearness{};  // centres within 0, 1 ... 50 pixels
};

TrackingScores score_tracking(const Boxes& truth, const Boxes& found, double milliseconds);

// Each sequence weighs the same. One that lacks a figure is left out of that figure's mean.
TrackingScores mean_of(std::span<const TrackingScores> sequences);

}  // namespace tagalong
