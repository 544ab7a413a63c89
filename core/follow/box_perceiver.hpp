#pragma once

#include "core/follow/perceiver.hpp"
#include "core/stereo/ranger.hpp"
#include "core/trackers/tracker.hpp"

namespace tagalong {

struct RangeSettings {
  float detected_height = 0;  // m that the tracker's box covers without a call to start()
  // The same for a box given to start(). With 0 it follows from the first sighting, which stereo
  // measures or else is taken to be `start_distance` m away.
  float given_height = 0;
  float start_distance = 2;
  StereoRig rig = {};
  bool fixed_scale = false;  // the box never changes size, so only stereo gives range
};

// A perceiver that can be told whom to follow.
class BoxTaker : public Perceiver {
 public:
  virtual Status start(const GreyView& image, const Box& box) = 0;

 protected:
  ~BoxTaker() = default;
};

// Turns any tracker's box into a position, by the paper's equations 4 to 8 on a true pinhole.
class BoxPerceiver : public BoxTaker {
 public:
  // `tracker` outlives this.
  Status init(Tracker* tracker, const Camera& camera, const RangeSettings& settings, Arena& arena);

  Status start(const GreyView& image, const Box& box) override;
  Sighting perceive(const Frame& frame) override;
  // For a box that came from elsewhere.
  Sighting sighting_of(const Frame& frame, const Track& track);

 private:
  float stereo_depth(const Frame& frame, const Box& box);

  Tracker* tracker_ = nullptr;
  Camera camera_;
  RangeSettings settings_;
  StereoRanger ranger_;
  float box_height_ = 0;  // m; 0 until it is known
};

}  // namespace tagalong
