#pragma once

#include <opencv2/core.hpp>

#include "host/sim/scenario.hpp"

namespace tagalong {

// Somebody who goes through their steps with a person's acceleration and rate of turn, looks about,
// and takes no care to avoid anything.
class Walker {
 public:
  // `random` varies their pace by a tenth, and where they look.
  Walker(PersonPlan plan, const RoomPlan& room, cv::RNG random);

  void advance(float elapsed, Vector2 drone);

  const PersonState& state() const { return state_; }
  Vector2 place() const { return {state_.x, state_.y}; }
  Vector2 velocity() const { return state_.speed * direction(state_.heading); }

 private:
  struct Intent {
    float heading;
    float speed = 0;
    bool done = false;
  };

  void begin(const Step& step, Vector2 drone);
  Intent pursue(const Step& step);
  bool walks_on() const;
  void look_about(float elapsed);

  PersonPlan plan_;
  Vector2 corner_;  // of the floor that they keep to
  cv::RNG random_;
  float pace_;
  PersonState state_;
  size_t step_ = 0;
  bool begun_ = false;
  float began_at_ = 0;  // s
  Vector2 goal_;
  float radius_ = 0;  // of a circle
  float angle_ = 0;   // round it
  float swept_ = 0;
  float glance_ = 0;  // rad
  float next_glance_ = 1.5F;
};

}  // namespace tagalong
