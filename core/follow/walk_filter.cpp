#include "core/follow/walk_filter.hpp"

namespace tagalong {

void WalkFilter::start(const Fix& fix) {
  constexpr float kUnknownSpeed = 0.8F;  // m/s
  *this = {};
  state_[0] = fix.place.x;
  state_[1] = fix.place.y;
  const float along = fix.along_error * fix.along_error;
  const float across = fix.across_error * fix.across_error;
  const Vector2 ray = fix.ray;
  covariance_[0][0] = along * ray.x * ray.x + across * ray.y * ray.y;
  covariance_[1][1] = along * ray.y * ray.y + across * ray.x * ray.x;
  covariance_[0][1] = covariance_[1][0] = (along - across) * ray.x * ray.y;
  covariance_[2][2] = covariance_[3][3] = kUnknownSpeed * kUnknownSpeed;
}

void WalkFilter::predict(float elapsed, float agility) {
  for (int axis = 0; axis < 2; ++axis) {
    state_[axis] += elapsed * state_[axis + 2];
    for (int i = 0; i < 4; ++i) covariance_[axis][i] += elapsed * covariance_[axis + 2][i];
  }
  const float noise = agility * elapsed;
  for (int axis = 0; axis < 2; ++axis) {
    for (float* row : covariance_) row[axis] += elapsed * row[axis + 2];
    covariance_[axis][axis] += noise * elapsed * elapsed / 3;
    covariance_[axis][axis + 2] += noise * elapsed / 2;
  }
  for (int axis = 0; axis < 2; ++axis) {
    covariance_[axis + 2][axis] += noise * elapsed / 2;
    covariance_[axis + 2][axis + 2] += noise;
  }
}

float WalkFilter::variance(Vector2 axis) const {
  const float* x = covariance_[0];
  const float* y = covariance_[1];
  return math::max(dot(axis, {dot(axis, {x[0], x[1]}), dot(axis, {y[0], y[1]})}), 0.0F);
}

float WalkFilter::surprise(const Fix& fix, float slack) const {
  const auto along = [&](Vector2 axis, float error) {
    const float apart = dot(axis, fix.place - place());
    return apart * apart / (variance(axis) + error * error + slack * slack);
  };
  return along(fix.ray, fix.along_error) + along(left_of(fix.ray), fix.across_error);
}

void WalkFilter::correct_along(Vector2 axis, Vector2 seen, float error) {
  float shared[4];
  for (int i = 0; i < 4; ++i) shared[i] = dot(axis, {covariance_[i][0], covariance_[i][1]});
  const float weight = 1 / (variance(axis) + error * error);
  const float innovation = dot(axis, seen - place());
  for (int i = 0; i < 4; ++i) {
    state_[i] += weight * shared[i] * innovation;
    for (int j = 0; j < 4; ++j) covariance_[i][j] -= weight * (shared[i] * shared[j]);
  }
}

void WalkFilter::correct(const Fix& fix) {
  constexpr float kSprint = 8;  // m/s
  correct_along(left_of(fix.ray), fix.place, fix.across_error);
  correct_along(fix.ray, fix.place, fix.along_error);
  const Vector2 possible = limited(velocity(), kSprint);
  state_[2] = possible.x;
  state_[3] = possible.y;
}

}  // namespace tagalong
