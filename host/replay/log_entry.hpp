#pragma once

#include <cmath>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/image/box.hpp"

namespace tagalong {

struct Place {
  double x = NAN;
  double y = NAN;
  double z = NAN;
  double heading = NAN;

  bool known() const { return std::isfinite(x + y); }
};

// What a report shows of one line of a log. Whatever the line lacks is NaN or empty.
struct LogEntry {
  // Throws an Error that names the key at fault.
  explicit LogEntry(const nlohmann::ordered_json& line);

  double time;
  double frame;
  std::string state;
  std::string reason;
  std::string request;
  std::optional<Box> box;
  double range, bearing, confidence;
  double forward, left, up, yaw_rate;
  // In a simulated flight these are the truth, and the first person is the one to follow.
  // Otherwise they are the odometry and the follower's target.
  Place drone;
  std::vector<Place> people;
  bool simulated;
  double distance, position_error, heading_error;
};

struct FlightLog {
  std::vector<LogEntry> entries;   // at least one, with times that start at 0 and never fall
  std::vector<std::string> notes;  // on what was wrong with the file
};

// JSON Lines from `follow` or `sim`, of any version so far.
FlightLog read_flight_log(const std::filesystem::path& path);

}  // namespace tagalong
