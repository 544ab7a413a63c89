#include "host/link/autopilot.hpp"

#include <fmt/ranges.h>

namespace tagalong::link {
namespace {

constexpr double kLongestPositionGap = 1;  // s; long enough to send a stop after the follower's
constexpr int kSteadyStates = 2;

}  // namespace

void Autopilot::add_state(const DroneState& state) {
  const float gap = seconds_between(odometry_.latest().time_us, state.time_us);
  const Odometry::Outcome outcome = odometry_.add(state);
  if (outcome == Odometry::Outcome::kOld) return;
  const bool steady = outcome == Odometry::Outcome::kAdded && gap < kLongestPositionGap;
  steady_states_ = steady ? std::min(steady_states_ + 1, kSteadyStates) : 0;
  ++condition_.states;
  wiring_.add_state(state);
}

std::optional<DroneState> Autopilot::trusted_state(double time) const {
  DroneState state = odometry_.latest();
  const float age = seconds_between(state.time_us, microseconds(time));
  if (steady_states_ < kSteadyStates || !state.has_position || age > kLongestPositionGap) return {};
  const float ahead = std::min(age, kLongestSilence);
  state.position = {state.position.x + ahead * state.velocity.x,
                    state.position.y + ahead * state.velocity.y,
                    state.position.z + ahead * state.velocity.z};
  Odometry::Pose pose;
  if (odometry_.pose_at(microseconds(time), pose)) state.attitude = pose.attitude;
  return state;
}

void Autopilot::trace(Bytes bytes, const std::string& meaning) const {
  wiring_.trace(fmt::format("{} [{:02x}]", meaning, fmt::join(bytes, " ")));
}

}  // namespace tagalong::link
