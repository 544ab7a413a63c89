#pragma once

#include <fstream>
#include <map>
#include <optional>

#include "core/follow/odometry.hpp"
#include "host/io/source.hpp"

// What `record` saves: a folder of numbered frames, and state.csv with a row for each.
namespace tagalong::link {

// Each frame is on disk as it comes, so that a crash loses nothing that was recorded.
class Recorder {
 public:
  // It refuses a folder that holds anything.
  explicit Recorder(std::filesystem::path folder);

  void add(const cv::Mat& pixels, double time, const std::optional<DroneState>& drone);
  size_t frames() const { return frames_; }

 private:
  std::filesystem::path folder_;
  std::ofstream table_;
  size_t frames_ = 0;
};

// Empty for a source that `record` did not make.
class RecordedStates {
 public:
  explicit RecordedStates(const std::filesystem::path& source);

  bool empty() const { return rows_.empty(); }
  double time_of(const Capture& capture) const { return row_of(capture).time; }
  std::optional<double> fps() const;
  // Stamped with the capture's time.
  std::optional<DroneState> at(const Capture& capture) const;

 private:
  struct Row {
    double time = 0;
    std::optional<DroneState> drone;
  };
  const Row& row_of(const Capture& capture) const;

  std::filesystem::path table_;
  std::map<std::string, Row> rows_;  // by file name
};

// Gives a folder's frames the times at which they were recorded, if they were.
std::unique_ptr<Decoder> with_recorded_times(const std::filesystem::path& folder,
                                             std::unique_ptr<Decoder> images);

}  // namespace tagalong::link
