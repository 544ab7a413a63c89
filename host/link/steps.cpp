#include "host/link/steps.hpp"

#include <algorithm>

namespace tagalong::link {
namespace {

constexpr double kLongestPause = 0.5;  // s, after which it starts again from where the drone is
// How far a drone that cannot keep up may fall behind what is due, and so still owes at a stop.
constexpr float kLevelSlack = 0.25F;     // m
constexpr float kVerticalSlack = 0.15F;  // m
constexpr float kYawSlack = 0.3F;        // rad

// A drone that is already outside the range may stay where it is.
float kept_within(float goal, float here, float low, float high) {
  return std::clamp(goal, std::min(low, here), std::max(high, here));
}

}  // namespace

Waypoint Steps::next(const Order& order, const DroneState& drone, double time) {
  const Vector3 here = drone.position;
  const float heading = drone.attitude.yaw;
  const bool continues = time - time_ < kLongestPause;
  const float elapsed = continues ? static_cast<float>(time - time_) : 0;
  if (!continues) due_ = {here, heading};
  time_ = time;

  // Adding up the commands makes the speed right whatever the autopilot's gains, and holds a hover.
  const FlightCommand& command = order.command;
  const Vector2 velocity = turned({command.forward, command.left}, heading);
  const Vector2 due =
      level(here) + limited(level(due_.position) + elapsed * velocity - level(here), kLevelSlack);
  const float height =
      here.z + limited(due_.position.z + elapsed * command.up - here.z, kVerticalSlack);
  const float turn = limited(wrapped(due_.yaw + elapsed * command.yaw_rate - heading), kYawSlack);
  due_ = {{due.x, due.y, height}, heading + turn};

  const Vector2 goal = due + lag_.level * velocity;
  return {bounded({goal.x, goal.y, height + lag_.vertical * command.up}, order, here),
          wrapped(due_.yaw + lag_.yaw * command.yaw_rate)};
}

Vector3 Steps::bounded(Vector3 goal, const Order& order, Vector3 here) const {
  Vector2 step = limited(level(goal) - level(here), kLongest);
  if (const Fence& fence = settings_.fence; fence.given()) {
    step = {kept_within(here.x + step.x, here.x, fence.x_min, fence.x_max) - here.x,
            kept_within(here.y + step.y, here.y, fence.y_min, fence.y_max) - here.y};
  }
  if (order.person) {
    const Vector2 apart = level(*order.person) - level(here);
    const float room =
        std::max(0.0F, length(apart) - std::min(settings_.min_distance, settings_.distance));
    // Shortening the whole step keeps it inside the fence.
    const float approach = dot(step, unit(apart));
    if (approach > room) step = room / approach * step;
  }
  return {here.x + step.x, here.y + step.y,
          kept_within(goal.z, here.z, settings_.floor, settings_.ceiling)};
}

}  // namespace tagalong::link
