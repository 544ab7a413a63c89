#pragma once

#include <functional>

#include "core/follow/follower.hpp"
#include "host/follow/chosen_perceiver.hpp"
#include "host/sim/scores.hpp"

// The closed loop: frames, delay, a follower and the drone.
namespace tagalong {

// The name, beside those of perceivers, of sightings that come straight from the truth.
inline const std::string kIdealSensing = "ideal";

// One frame's time, whether or not the frame arrives. The simulation stands at its capture.
struct Moment {
  Simulation& simulation;
  const Capture& capture;  // without pixels if the frame is lost, or nothing needs it rendered
  bool delivered;
  const Sighting& sighting;  // of this frame, which the follower gets after the delay
  const Guidance& guidance;  // in force now
  std::optional<Truth> truth;

  // The frame's entry in the log of `follow`, with the truth added.
  nlohmann::ordered_json log_entry() const;
};

using Observer = std::function<void(const Moment&)>;

// Whatever flies the drone: Tagalong, or a peer in a benchmark.
class Aviator {
 public:
  virtual ~Aviator() = default;

  virtual bool needs_pictures() const { return true; }
  virtual void add_state(const DroneState& state) = 0;
  // At the capture. The sighting comes back through add_sighting() after the delay.
  virtual Sighting perceive(Simulation& simulation, Frame frame) = 0;
  virtual void add_sighting(const Sighting& sighting, const Frame& frame) = 0;
  virtual Guidance tick(int64_t now_us) = 0;
};

// It ticks 100 times a second, and ends early on landing or on touching the room.
FlightScores fly(Simulation& simulation, Aviator& aviator, Scorer scorer,
                 const Observer& observer = {}, bool always_render = false);

struct FlightOptions {
  PerceiverChoice perceiver = {};  // or kIdealSensing
  float noise = 0;                 // of ideal sensing; see Simulation::ideal_sighting()
  Observer observer = {};
  bool always_render = false;  // for an observer that wants pictures under ideal sensing
};

// With Tagalong's follower, which engages as soon as it can.
FlightScores fly(const Scenario& scenario, const Assets& assets, uint64_t seed,
                 const FlightOptions& options);

}  // namespace tagalong
