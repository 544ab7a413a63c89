#include "host/pose/track_file.hpp"

#include <fmt/ranges.h>

#include <numbers>
#include <ranges>
#include <span>

#include "host/io/csv.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

using Samples = std::vector<MotionTrack::Sample>;

// The same point, or axis of rotation, in axes that share x and have z up.
cv::Vec3d upright(double x, double y, double z, TrackFormat::Up up) {
  if (up == TrackFormat::Up::kY) return {x, -z, y};
  return up == TrackFormat::Up::kMinusZ ? cv::Vec3d(x, -y, -z) : cv::Vec3d(x, y, z);
}

// `row` is time, x, y and z, then either a yaw or qx, qy, qz and qw.
void add_sample(std::span<const double> row, const TrackFormat& format, const std::string& place,
                Samples& samples) {
  if (!std::ranges::all_of(row, [](double value) { return std::isfinite(value); })) return;
  BodyPose pose{upright(row[1], row[2], row[3], format.up) * format.metres_per_unit};
  if (row.size() == 5) {
    if (!format.radians_per_unit && std::abs(row[4]) > 2 * std::numbers::pi + 0.01) {
      throw Error("{}: a yaw of {} is more than a turn; give --yaw-unit deg or rad", place, row[4]);
    }
    const double sign = format.up == TrackFormat::Up::kMinusZ ? -1 : 1;
    pose.rotation = rotation_by_yaw(sign * row[4] * format.radians_per_unit.value_or(1));
  } else {
    const cv::Vec3d axis = upright(row[4], row[5], row[6], format.up);
    const cv::Quatd rotation(row[7], axis[0], axis[1], axis[2]);
    if (rotation.norm() == 0) return;
    if (std::abs(rotation.norm() - 1) > 0.05) {
      throw Error("{}: the quaternion's length is {:.3g}, not 1", place, rotation.norm());
    }
    pose.rotation = rotation.normalize();
  }
  const double time = row[0] * format.seconds_per_unit;
  if (!samples.empty() && time < samples.back().time) {
    throw Error("{}: the time goes back by {:.3g} s", place, samples.back().time - time);
  }
  if (samples.empty() || time > samples.back().time) samples.push_back({time, pose});
}

// Nothing unless the first line that is not a comment holds only numbers.
std::optional<Samples> read_tum(const std::filesystem::path& path, const TrackFormat& format) {
  const std::string text = read_text(path);
  std::optional<Samples> samples;
  size_t line_number = 0;
  for (const auto part : std::views::split(text, '\n')) {
    ++line_number;
    const std::string_view line = trimmed({part.begin(), part.end()});
    if (line.empty() || line.starts_with('#')) continue;
    const auto numbers = parse_numbers(line);
    if (!numbers && !samples) return std::nullopt;
    const std::string place = fmt::format("{}:{}", path, line_number);
    if (!numbers || numbers->size() != 8) {
      throw Error("{}: not TUM's eight numbers (time x y z qx qy qz qw); a CSV file needs a header",
                  place);
    }
    if (!samples) samples.emplace();
    add_sample(*numbers, format, place, *samples);
  }
  return samples;
}

Samples read_csv(const std::filesystem::path& path, TrackFormat format) {
  // TUM's names for the position are the other choice.
  const bool tum_names =
      lower_case(read_text(path).substr(0, 4096)).find("tx") != std::string::npos;
  std::optional<Csv> csv;
  std::vector<std::string_view> columns{"x", "y", "z"};
  try {
    csv.emplace(path, columns);
  } catch (const Error&) {
    if (!tum_names) throw;
    csv.emplace(path, columns = {"tx", "ty", "tz"});
  }
  const auto first_of = [&](std::vector<std::string_view> names) {
    const auto found = std::ranges::find_if(names, [&](auto name) { return csv->has(name); });
    if (found == names.end()) throw Error("{}: no column {}", path, fmt::join(names, " or "));
    return *found;
  };
  columns.insert(columns.begin(), first_of({"time", "t", "timestamp", "time_s"}));
  if (const std::string_view turn = first_of({"qw", "yaw", "yaw_rad", "yaw_deg"}); turn == "qw") {
    columns.insert(columns.end(), {first_of({"qx"}), first_of({"qy"}), first_of({"qz"}), turn});
  } else {
    columns.push_back(turn);
    if (turn != "yaw") format.radians_per_unit = turn == "yaw_deg" ? std::numbers::pi / 180 : 1;
  }
  Samples samples;
  std::vector<double> numbers(columns.size());
  for (const Csv::Row& row : csv->rows()) {
    std::ranges::transform(columns, numbers.begin(), [&row](std::string_view column) -> double {
      const std::string cell = lower_case(row.text(column));
      const bool lost =
          cell.empty() || cell.ends_with("nan") || cell == "na" || cell.ends_with("n/a");
      return lost ? NAN : row.number(column);
    });
    add_sample(numbers, format, row.place(), samples);
  }
  return samples;
}

}  // namespace

Samples read_track_file(const std::filesystem::path& path, const TrackFormat& format) {
  std::optional<Samples> samples = read_tum(path, format);
  return samples ? std::move(*samples) : read_csv(path, format);
}

}  // namespace tagalong
