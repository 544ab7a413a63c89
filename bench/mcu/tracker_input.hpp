#pragma once

#include "core/trackers/tracker.hpp"

namespace tagalong::workload {

// One step of a box tracker's workload, which the firmware and the host take alike.
template <int Width>
struct TrackerInput {
  static constexpr int kWidth = Width;
  static constexpr int kHeight = 96;

  Track feed(Tracker& tracker) const {
    const GreyView image{pixels, kWidth, kHeight, kWidth};
    if (start.width == 0) return tracker.update(image);
    return {tracker.start(image, start).ok(), start, 1};
  }

  Box start;  // empty, except on a frame that starts the tracker
  uint8_t pixels[kWidth * kHeight] = {};
};

using KcfInput = TrackerInput<128>;
using LockInput = TrackerInput<160>;

}  // namespace tagalong::workload
