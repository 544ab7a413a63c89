#pragma once

#include <functional>
#include <map>

#include "host/io/source.hpp"

namespace tagalong {

// A video or a folder of images, with the time of each frame on the recording's own clock.
class Recording {
 public:
  static constexpr std::string_view kTimesInNames = "names";

  // `times` is empty for the source's own timing from 0, kTimesInNames for files that are named by
  // their time, or a CSV file of `time`: by `file` or `frame`, or else a row for each frame.
  Recording(SourceOptions source, std::string times, double seconds_per_unit);

  cv::Size size() const { return size_; }

  // Visits every frame in grey, with its index and time, while showing progress.
  using Visitor = std::function<void(const cv::Mat& grey, size_t index, double time)>;
  void play(const std::string& label, const Visitor& visit) const;

 private:
  double time_of(const Capture& capture) const;

  SourceOptions source_;
  std::string times_;
  double seconds_per_unit_;
  cv::Size size_;
  bool by_file_ = false;
  std::map<std::string, double> listed_times_;  // by file name or frame number
};

}  // namespace tagalong
