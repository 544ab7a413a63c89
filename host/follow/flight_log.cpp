#include "host/follow/flight_log.hpp"

#include <array>
#include <cmath>

#include "host/io/json_text.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kLogVersion = 1;

// Toward zero, so that no command reads as over its limit.
double brief(double value) { return std::trunc(value * 1e4) / 1e4 + 0.0; }

Json describe(const Sighting& sighting) {
  if (!sighting.found) return nullptr;
  constexpr std::array kSources{"box", "stereo", "network"};
  const Box& box = sighting.box;
  return {{"box", {brief(box.x), brief(box.y), brief(box.width), brief(box.height)}},
          {"bearing", brief(sighting.bearing())},
          {"range", brief(sighting.range())},
          {"range_from", kSources.at(static_cast<size_t>(sighting.range_source))},
          {"facing", sighting.has_facing ? Json(brief(sighting.facing)) : Json()},
          {"confidence", brief(sighting.confidence)}};
}

}  // namespace

const char* name_of(FollowState state) {
  constexpr std::array kNames{"searching", "tracking", "lost"};
  return kNames.at(static_cast<size_t>(state));
}

std::string log_line(const Capture& capture, const Sighting& sighting, const Guidance& guidance) {
  const auto& [state, to, command] = guidance;
  const Json line{
      {"version", kLogVersion},
      {"frame", capture.index},
      {"file", capture.name},
      {"time", std::round(capture.time * 1e6) / 1e6},
      {"state", name_of(state)},
      {"sighting", describe(sighting)},
      {"reference",
       {{"yaw", brief(to.yaw)}, {"altitude", brief(to.altitude)}, {"forward", brief(to.forward)}}},
      {"command",
       {{"forward", brief(command.forward)},
        {"left", brief(command.left)},
        {"up", brief(command.up)},
        {"yaw_rate", brief(command.yaw_rate)}}}};
  return json_text(line, -1);
}

}  // namespace tagalong
