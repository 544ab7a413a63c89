#pragma once

#include "core/base/arena.hpp"
#include "core/follow/perceiver.hpp"
#include "core/trackers/detector_start.hpp"

namespace tagalong {

// A pose network reports somebody in any picture, so its sightings are doubtful. This makes them
// sure while the head detector finds a head in the same place.
class WitnessedPerceiver : public Perceiver {
 public:
  // Both outlive this.
  Status init(Perceiver* perceiver, Tracker* detector, Arena& arena) {
    perceiver_ = perceiver;
    detector_ = detector;
    return arena.status();
  }

  Sighting perceive(const Frame& frame) override {
    Sighting sighting = perceiver_->perceive(frame);
    if (!sighting.found) return sighting;
    const float witnessed = confidence_at(*detector_, frame.image, sighting.box);
    if (witnessed > kDoubtfulConfidence) sighting.confidence = witnessed;
    return sighting;
  }

 private:
  Perceiver* perceiver_ = nullptr;
  Tracker* detector_ = nullptr;
};

}  // namespace tagalong
