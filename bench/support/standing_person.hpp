#pragma once

#include "host/sim/simulation.hpp"

namespace tagalong::bench {

// Rendered frames, 25 a second, of someone who stands ahead and to the left of a hovering drone.
class StandingPerson {
 public:
  static constexpr Vector3 kPlace{2.7F, 0.5F, 0};

  explicit StandingPerson(const std::string& camera) : world_(scene(camera), assets_, 1) {}

  cv::Mat next_frame() {
    world_.step({}, 0.04);
    return world_.capture().pixels;
  }

 private:
  static Scenario scene(const std::string& camera) {
    Scenario scenario;
    scenario.camera.model = camera;
    scenario.drone.gusts = 0;
    scenario.people = {{Vector2{kPlace.x, kPlace.y}, math::kPi, 1.7F, {}}};
    return scenario;
  }

  Assets assets_{Share::kHeldOut};
  Simulation world_;
};

}  // namespace tagalong::bench
