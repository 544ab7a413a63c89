#include "host/link/preflight.hpp"

#include "host/report/quantile.hpp"

namespace tagalong::link {
namespace {

// Below the least rate the follower keeps stopping; below the good one it follows less closely.
constexpr double kLeastFrameRate = 5, kGoodFrameRate = 10;
constexpr double kLeastStateRate = 3, kGoodStateRate = 10;
constexpr double kLongestDelay = 0.3, kGoodDelay = 0.15;  // s

struct Findings {
  void line(std::string_view label, const std::string& words) {
    facts += fmt::format("  {:<10} {}\n", label, words);
  }
  void fault(const std::string& words) { faults += fmt::format("  FAULT      {}\n", words); }
  void advise(const std::string& words) { advice += fmt::format("  advice     {}\n", words); }
  void judge(bool bad, bool poor, const std::string& words) {
    if (bad) return fault(words);
    if (poor) advise(words);
  }

  std::string facts;
  std::string faults;
  std::string advice;
};

void check_delay(const std::vector<double>& delays, std::optional<double> round_trip,
                 Findings& found) {
  const double delay = delays.empty() ? 0 : quantile(delays, 0.5);
  std::string words = round_trip
                          ? fmt::format("{:.0f} ms to the drone and back", 1000 * *round_trip)
                          : "unknown to the drone and back";
  if (!delays.empty()) words += fmt::format("; {:.0f} ms from capture to command", 1000 * delay);
  found.line("delay", words);
  const double total = delay + round_trip.value_or(0) / 2;
  found.judge(total > kLongestDelay, total > kGoodDelay,
              fmt::format("commands reach the drone {:.0f} ms after capture; aim for under {:.0f}",
                          1000 * total, 1000 * kGoodDelay));
}

void check_telemetry(const Autopilot& autopilot, double rate, const FollowSettings& settings,
                     Findings& found) {
  const Condition& drone = autopilot.condition();
  if (drone.one_way) return found.line("telemetry", drone.name + " sends none");
  const DroneState& state = autopilot.odometry().latest();
  std::string words = fmt::format("{}: {:.0f} states a second", drone.name, rate);
  words += state.has_position ? fmt::format(", {:.2f} m up", state.position.z) : ", no position";
  if (state.battery >= 0) words += fmt::format(", battery {:.0f}%", 100 * state.battery);
  found.line("telemetry", words);

  if (!drone.fault.empty()) found.fault(drone.fault);
  if (!drone.advice.empty()) found.advise(drone.advice);
  found.judge(
      rate < kLeastStateRate, rate < kGoodStateRate,
      fmt::format("have the drone send its state {} times a second or more", kGoodStateRate));
  if (state.battery >= 0 && state.battery < settings.low_battery) found.fault("the battery is low");
  if (!state.has_position) {
    found.judge(settings.needs_position(), true,
                "without a position there is no floor, ceiling or fence");
  } else if (state.position.z > settings.ceiling || state.position.z < -settings.floor) {
    found.fault(
        fmt::format("its height is outside the floor and ceiling of {} to {} m, which count "
                    "from the autopilot's origin",
                    settings.floor, settings.ceiling));
  }
}

}  // namespace

Preflight::Report Preflight::report(const Autopilot& autopilot, const FollowSettings& settings,
                                    double time, std::optional<double> recording_rate) const {
  const Condition& drone = autopilot.condition();
  const double elapsed = time - start_;
  Findings found;
  const double rate = recording_rate.value_or(static_cast<double>(delays_.size()) / elapsed);
  found.line("frames", fmt::format("{:.0f} a second{}", rate, recording_rate ? ", recorded" : ""));
  found.judge(rate < kLeastFrameRate, rate < kGoodFrameRate,
              fmt::format("following needs {} frames a second, and is better from {}",
                          kLeastFrameRate, kGoodFrameRate));
  check_delay(delays_, drone.round_trip, found);
  check_telemetry(autopilot, static_cast<double>(drone.states - states_) / elapsed, settings,
                  found);
  const std::string obstacle = autopilot.obstacle(time);
  found.line("mode",
             fmt::format("{}: {}", drone.mode, obstacle.empty() ? "it takes commands" : obstacle));
  return {fmt::format("Pre-flight check\n{}{}{}", found.facts, found.faults, found.advice),
          found.faults.empty()};
}

}  // namespace tagalong::link
