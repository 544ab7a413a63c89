#include "host/link/recorded.hpp"

#include <algorithm>
#include <cstring>

#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/link/clock.hpp"

namespace tagalong::link {
namespace {

constexpr const char* kTable = "state.csv";
constexpr double kLatestTime = 1e10;  // s

std::optional<DroneState> state_in(const Csv::Row& row) {
  if (!row.number_or_empty("yaw")) return std::nullopt;
  const auto number = [&](std::string_view column) {
    return static_cast<float>(row.number(column));
  };
  DroneState drone{.attitude = {number("roll"), number("pitch"), number("yaw")},
                   .has_position = row.number_or_empty("x").has_value()};
  if (drone.has_position) drone.position = {number("x"), number("y"), number("z")};
  if (row.number_or_empty("battery")) drone.battery = number("battery");
  return drone;
}

class RecordedDecoder : public Decoder {
 public:
  RecordedDecoder(RecordedStates states, std::unique_ptr<Decoder> images)
      : states_(std::move(states)), images_(std::move(images)) {
    length = images_->length;
    fps = states_.fps().value_or(images_->fps);
  }

  bool decode(Capture& capture) override {
    if (!images_->decode(capture)) return false;
    if (capture.index == 0) start_ = states_.time_of(capture);
    capture.time = states_.time_of(capture) - start_;
    return true;
  }

 private:
  RecordedStates states_;
  std::unique_ptr<Decoder> images_;
  double start_ = 0;
};

}  // namespace

Recorder::Recorder(fs::path folder) : folder_(std::move(folder)) {
  if (fs::exists(folder_) && !(fs::is_directory(folder_) && fs::is_empty(folder_)))
    throw UsageError("{}: it already holds something; name a new folder", folder_);
  fs::create_directories(folder_);
}

void Recorder::add(const cv::Mat& pixels, double time, const std::optional<DroneState>& drone) {
  if (frames_ == 0) {
    table_.open(folder_ / kTable);
    table_ << "file,time,roll,pitch,yaw,x,y,z,battery\n";
  }
  const std::string name = fmt::format("{:06}.png", frames_);
  const DroneState state = drone.value_or(DroneState());
  const auto three = [](bool known, float a, float b, float c) {
    return known ? fmt::format("{:.4f},{:.4f},{:.4f}", a, b, c) : ",,";
  };
  // The row goes first: replay passes over a row without a frame.
  table_ << fmt::format(
                "{},{:.4f},{},{},{}\n", name, time,
                three(drone.has_value(), state.attitude.roll, state.attitude.pitch,
                      state.attitude.yaw),
                three(state.has_position, state.position.x, state.position.y, state.position.z),
                state.battery >= 0 ? fmt::format("{:.2f}", state.battery) : "")
         << std::flush;
  if (!table_) throw Error("{}: cannot write: {}", folder_ / kTable, std::strerror(errno));
  write_image(folder_ / name, pixels);
  ++frames_;
}

RecordedStates::RecordedStates(const fs::path& source) : table_(source / kTable) {
  if (std::error_code ignored; !fs::is_regular_file(table_, ignored)) return;
  const Csv csv(table_, {"file", "time"});
  double last = kNever;
  for (const Csv::Row& row : csv.rows()) {
    const double time = row.number("time");
    if (time < last) throw Error("{}: the time goes back", row.place());
    if (std::abs(time) > kLatestTime) throw Error("{}: the time is not in seconds", row.place());
    last = time;
    if (!rows_.emplace(row.path("file").filename(), Row{time, state_in(row)}).second)
      throw Error("{}: a second row for {}", row.place(), row.text("file"));
  }
}

const RecordedStates::Row& RecordedStates::row_of(const Capture& capture) const {
  const auto row = rows_.find(capture.name);
  if (row == rows_.end()) throw Error("{}: no row for {}", table_, capture.name);
  return row->second;
}

std::optional<double> RecordedStates::fps() const {
  if (empty()) return std::nullopt;
  const auto [first, last] =
      std::ranges::minmax_element(rows_, {}, [](const auto& row) { return row.second.time; });
  const double span = last->second.time - first->second.time;
  return span > 0 ? std::optional(static_cast<double>(rows_.size() - 1) / span) : std::nullopt;
}

std::optional<DroneState> RecordedStates::at(const Capture& capture) const {
  if (empty()) return std::nullopt;
  std::optional<DroneState> drone = row_of(capture).drone;
  if (drone) drone->time_us = microseconds(capture.time);
  return drone;
}

std::unique_ptr<Decoder> with_recorded_times(const fs::path& folder,
                                             std::unique_ptr<Decoder> images) {
  RecordedStates states(folder);
  if (states.empty()) return images;
  return std::make_unique<RecordedDecoder>(std::move(states), std::move(images));
}

}  // namespace tagalong::link
