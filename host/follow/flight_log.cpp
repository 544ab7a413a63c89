#include "host/follow/flight_log.hpp"

#include <array>
#include <cmath>

#include "host/io/json_text.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kLogVersion = 1;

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

Json describe(const DroneState& drone) {
  const Attitude& attitude = drone.attitude;
  return {{"roll", brief(attitude.roll)},
          {"pitch", brief(attitude.pitch)},
          {"yaw", brief(attitude.yaw)},
          {"position", drone.has_position ? brief(drone.position) : Json()},
          {"velocity", drone.has_velocity ? brief(drone.velocity) : Json()},
          {"battery", drone.battery >= 0 ? Json(brief(drone.battery)) : Json()}};
}

}  // namespace

double brief(double value) { return std::trunc(value * 1e4) / 1e4 + 0.0; }

Json brief(Vector3 vector) { return {brief(vector.x), brief(vector.y), brief(vector.z)}; }

Json log_entry(const Capture& capture, const Sighting& sighting, const Guidance& guidance,
               const std::optional<DroneState>& drone) {
  const References& to = guidance.references;
  const FlightCommand& command = guidance.command;
  const bool placed =
      guidance.state == FollowState::kTracking || guidance.state == FollowState::kCoasting;
  Json others = Json::array();
  for (int other = 0; other < std::min(sighting.other_count, kMaxOthers); ++other)
    others.push_back(brief(sighting.others[other]));
  return {
      {"version", kLogVersion},
      {"frame", capture.index},
      {"file", capture.name},
      {"time", std::round(capture.time * 1e6) / 1e6},
      {"state", name_of(guidance.state)},
      {"sighting", describe(sighting)},
      {"reference",
       {{"yaw", brief(to.yaw)}, {"altitude", brief(to.altitude)}, {"forward", brief(to.forward)}}},
      {"command",
       {{"forward", brief(command.forward)},
        {"left", brief(command.left)},
        {"up", brief(command.up)},
        {"yaw_rate", brief(command.yaw_rate)}}},
      {"reason", name_of(guidance.reason)},
      {"request", name_of(guidance.request)},
      {"engaged", guidance.engaged},
      {"target", placed ? brief(guidance.target) : Json()},
      {"others", others},
      {"drone", drone ? describe(*drone) : Json()}};
}

std::string log_line(const Capture& capture, const Sighting& sighting, const Guidance& guidance,
                     const std::optional<DroneState>& drone) {
  return json_text(log_entry(capture, sighting, guidance, drone), -1);
}

}  // namespace tagalong
