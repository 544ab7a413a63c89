#include "host/follow/settings_file.hpp"

#include <fmt/format.h>

namespace tagalong {
namespace {

void read_request(const TomlTable& table, const std::string& key, Request& request) {
  if (const auto chosen = table.choice(key, {"land", "hand_back"}))
    request = *chosen == 0 ? Request::kLand : Request::kHandBack;
}

Fence read_fence(const TomlTable& table) {
  table.allow({"x", "y"});
  const std::vector<float> x = table.numbers("x", 2, -1e4, 1e4);
  const std::vector<float> y = table.numbers("y", 2, -1e4, 1e4);
  if (x.empty() || y.empty() || !(x[0] < x[1] && y[0] < y[1]))
    table.refuse("", "fence needs x = [least, most] and y = [least, most]");
  return {x[0], x[1], y[0], y[1]};
}

}  // namespace

FollowSettings read_follow_settings(const TomlTable& table, FollowSettings settings,
                                    const Fence& spare_fence) {
  std::vector<std::string> keys{"mode",    "fence",          "confirm_frames",
                                "on_lost", "on_low_battery", "require_position"};
  for (const FollowNumber& number : kFollowNumbers) keys.emplace_back(number.name);
  table.allow(keys);

  for (const FollowNumber& number : kFollowNumbers)
    table.read(number.name, settings.*number.member, number.least, number.most);
  if (const auto mode = table.choice("mode", kModeNames))
    settings.mode = static_cast<FollowMode>(*mode);
  if (table.has("fence")) settings.fence = read_fence(table.table("fence"));
  if (settings.roams() && !settings.fence.given()) settings.fence = spare_fence;
  table.read("confirm_frames", settings.confirm_frames, 1, 100);
  read_request(table, "on_lost", settings.on_lost);
  read_request(table, "on_low_battery", settings.on_low_battery);
  table.read("require_position", settings.require_position);
  // A limit that is asked for must hold, even if it happens to equal the default.
  settings.require_position |=
      table.has("floor") || table.has("ceiling") || table.has("max_radius");

  if (table.has("min_distance") && settings.min_distance > settings.distance) {
    table.refuse("min_distance",
                 fmt::format("min_distance must not exceed distance, {:g} m", settings.distance));
  }
  if (const Status status = settings.check(); !status.ok()) {
    const std::string reason = status.reason();  // it starts with the key at fault
    const std::string key = reason.substr(0, reason.find(' '));
    table.refuse(key == "ceiling" && !table.has(key) ? "floor" : key, reason);
  }
  return settings;
}

}  // namespace tagalong
