#pragma once

#include "core/follow/airspace.hpp"

namespace tagalong {

// Gets out of the way of somebody who will not stop, when backing off cannot keep the distance. It
// tries places all round against where everyone is heading, and takes the one that is clearest.
class Dodge {
 public:
  // Call it every tick.
  void update(const Situation& now, const Airspace& airspace);

  bool active() const { return remaining_ > 0; }
  Vector2 refuge() const { return refuge_; }

 private:
  const Neighbour* threat(const Situation& now, const Airspace& airspace) const;

  float remaining_ = 0;  // s
  Vector2 refuge_;
  float regret_ = 0;  // how much better the other side of the threat has looked lately
};

}  // namespace tagalong
