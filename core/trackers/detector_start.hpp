#pragma once

#include "core/trackers/tracker.hpp"

namespace tagalong {

// Gives a tracker that needs a box one from the detector: at first, and again when it stays lost.
// Only one of the two runs on a frame, except on the frame of the hand-over.
class DetectorStart : public Tracker {
 public:
  constexpr DetectorStart() = default;
  constexpr DetectorStart(Tracker& detector, Tracker& tracker)
      : detector_(&detector), tracker_(&tracker) {}

  // A box chosen by the caller may not be a head, so the detector then stays out of it.
  Status start(const GreyView& image, const Box& box) override;
  Track update(const GreyView& image) override;

 private:
  Track detect(const GreyView& image);

  Tracker* detector_ = nullptr;
  Tracker* tracker_ = nullptr;
  bool given_box_ = false;
  bool started_ = false;
  int frames_lost_ = 0;
  int detections_ = 0;
};

}  // namespace tagalong
