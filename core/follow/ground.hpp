#pragma once

#include "core/follow/geometry.hpp"

namespace tagalong {

// The last 8 m or so of a path, as points.
class Trail {
 public:
  void add(Vector2 place);
  const Vector2* begin() const { return points_; }
  const Vector2* end() const { return points_ + count_; }

 private:
  static constexpr int kCapacity = 24;
  Vector2 points_[kCapacity];
  int count_ = 0;
  int next_ = 0;
};

// The drone senses no obstacles. All it knows is that there are none where somebody has been.
struct Ground {
  Trail walked;
  Trail flown;

  // The crossed point nearest to `place`, or `place` itself if there is none.
  Vector2 nearest(Vector2 place) const;
  float distance_to(Vector2 place) const { return length(place - nearest(place)); }
};

// The way from `place` along `trail` that is nearest to `way`, or `way` if none is within 60
// degrees.
Vector2 way_along(const Trail& trail, Vector2 place, Vector2 way);

}  // namespace tagalong
