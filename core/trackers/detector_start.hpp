#pragma once

#include "core/trackers/tracker.hpp"

namespace tagalong {

// The detector's confidence in a head where `box` is, or 0. It leaves the detector without a lock.
float confidence_at(Tracker& detector, const GreyView& image, const Box& box);

// Gives a tracker that needs a box one from the detector: at first, and again when it stays lost.
// A tracker can learn the background and be sure of it, so the detector also checks every fourth
// box. While it sees no head there the confidence is doubtful, and later it looks elsewhere.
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
  Track checked(const GreyView& image, Track track);

  Tracker* detector_ = nullptr;
  Tracker* tracker_ = nullptr;
  bool given_box_ = false;
  bool started_ = false;
  int frames_lost_ = 0;
  int detections_ = 0;
  int frames_unchecked_ = 0;
  int failed_checks_ = 0;
};

}  // namespace tagalong
