#pragma once

#include "core/follow/perceiver.hpp"
#include "host/io/source.hpp"
#include "host/render/camera_model.hpp"
#include "host/sim/quadrotor.hpp"
#include "host/sim/walker.hpp"

namespace tagalong {

// A scenario's drone, people and camera, with no follower: it is stepped with a command, and asked
// for odometry and frames. It depends on the seed and the calls alone.
class Simulation {
 public:
  Simulation(Scenario scenario, const Assets& assets, uint64_t seed);

  // Any length of time, in s.
  void step(const FlightCommand& command, double elapsed);

  double time() const { return time_; }
  int64_t time_us() const { return std::llround(time_ * 1e6); }
  // What the autopilot reports now. Its position and velocity are filled in even where the
  // scenario says that it has none to offer.
  DroneState odometry() const;

  // Whether the frame of this moment reaches the follower: not while stalled, nor if it is dropped.
  // Ask once for each frame. Delay is the caller's to add.
  bool delivers_frame();
  // Renders now. While the camera is frozen, it is the last picture with a new time.
  Capture capture();
  // What a perfect perceiver would make of that frame, with `noise` times a good network's errors.
  Sighting ideal_sighting(float noise = 0);

  // The truth.
  const Scenario& scenario() const { return scenario_; }
  Quadrotor& drone() { return drone_; }
  const Quadrotor& drone() const { return drone_; }
  const std::vector<Walker>& people() const { return people_; }
  World& world() { return world_; }
  CameraModel& camera() { return camera_; }
  Viewpoint viewpoint() const;  // of the camera
  // The head in the camera's axes.
  Vector3 head_seen(size_t person) const { return seen_from(viewpoint(), world_.head(person)); }
  bool in_frame(Vector3 seen) const;
  // Whether nothing hides the head from a working camera, whichever way that points.
  bool could_see(size_t person);
  bool touches_room() const;
  // Horizontal, to the axis of the nearest person. Infinite in an empty room.
  float nearest_person() const;

 private:
  bool during(Event::Kind kind) const;
  void arrange();

  Scenario scenario_;
  Quadrotor drone_;
  std::vector<Walker> people_;
  World world_;
  CameraModel camera_;
  cv::RNG drops_;
  cv::RNG noise_;
  double time_ = 0;
  size_t frames_ = 0;
  cv::Mat picture_;
  Sighting sighting_;
};

}  // namespace tagalong
