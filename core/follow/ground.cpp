#include "core/follow/ground.hpp"

namespace tagalong {

void Trail::add(Vector2 place) {
  constexpr float kSpacing = 0.33F;  // m
  for (const Vector2 point : *this) {
    if (dot(point - place, point - place) < kSpacing * kSpacing) return;
  }
  points_[next_] = place;
  next_ = (next_ + 1) % kCapacity;
  count_ = math::min(count_ + 1, kCapacity);
}

Vector2 Ground::nearest(Vector2 place) const {
  Vector2 best = place;
  float least = 1e30F;
  const Trail* const trails[] = {&walked, &flown};
  for (const Trail* trail : trails) {
    for (const Vector2 point : *trail) {
      const float apart = dot(point - place, point - place);
      if (apart >= least) continue;
      least = apart;
      best = point;
    }
  }
  return best;
}

// A weighted mean, so that the way does not jump from one point to the next.
Vector2 way_along(const Trail& trail, Vector2 place, Vector2 way) {
  constexpr float kLookAhead = 0.8F;  // m
  constexpr float kSpread = 0.5F;     // m
  Vector2 sum = 0.01F * way;
  for (const Vector2 point : trail) {
    const float nearness = kSpread - math::abs(length(point - place) - kLookAhead);
    if (nearness <= 0) continue;
    const Vector2 toward = unit(point - place);
    sum = sum + nearness * math::clamp(4 * (dot(toward, way) - 0.5F), 0.0F, 1.0F) * toward;
  }
  return unit(sum);
}

}  // namespace tagalong
