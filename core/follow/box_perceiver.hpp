#pragma once

#include "core/follow/perceiver.hpp"
#include "core/stereo/ranger.hpp"
#include "core/trackers/tracker.hpp"

namespace tagalong {

struct RangeSettings {
  float box_height = 0;  // m that the tracker's box covers; 0 when unknown
  float start_distance =
      2;  // m to the person at the first sighting, from which an unknown one follows
  StereoRig rig;
};

// Turns any tracker's box into a position, by the paper's equations 4 to 8 on a true pinhole.
class BoxPerceiver : public Perceiver {
 public:
  // `tracker` outlives this.
  Status init(Tracker* tracker, const Camera& camera, const RangeSettings& settings, Arena& arena);

  Sighting perceive(const Frame& frame) override;

 private:
  float stereo_depth(const Frame& frame, const Box& box);

  Tracker* tracker_ = nullptr;
  Camera camera_;
  RangeSettings settings_;
  StereoRanger ranger_;
};

}  // namespace tagalong
