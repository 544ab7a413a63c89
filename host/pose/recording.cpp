#include "host/pose/recording.hpp"

#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/io/text.hpp"

namespace tagalong {

Recording::Recording(SourceOptions source, std::string times, double seconds_per_unit)
    : source_(std::move(source)), times_(std::move(times)), seconds_per_unit_(seconds_per_unit) {
  if (!fs::is_regular_file(source_.name) && !fs::is_directory(source_.name)) {
    throw Error("{}: no such video or folder", source_.name);
  }
  const Source frames(source_);
  size_ = {frames.first().frame.image.width, frames.first().frame.image.height};
  if (times_.empty() || times_ == kTimesInNames) return;
  const Csv csv(times_, {"time"});
  by_file_ = csv.has("file") && fs::is_directory(source_.name);
  for (const Csv::Row& row : csv.rows()) {
    std::string key = std::to_string(listed_times_.size());
    if (csv.has("frame")) key = fmt::format("{:.0f}", row.number("frame"));
    if (by_file_) key = row.path("file").filename();
    if (!listed_times_.emplace(key, row.number("time") * seconds_per_unit_).second) {
      throw Error("{}: a second time for frame {}", row.place(), key);
    }
  }
}

double Recording::time_of(const Capture& capture) const {
  if (times_.empty()) return capture.time;
  if (times_ == kTimesInNames) {
    const std::optional<double> time = parse_number(fs::path(capture.name).stem().native());
    if (!time || !std::isfinite(*time) || !fs::is_directory(source_.name)) {
      throw Error("{}: frame {} is not named by its time", source_.name, capture.name);
    }
    return *time * seconds_per_unit_;
  }
  const auto listed = listed_times_.find(by_file_ ? capture.name : std::to_string(capture.index));
  if (listed == listed_times_.end()) throw Error("{}: no time for frame {}", times_, capture.name);
  return listed->second;
}

void Recording::play(const std::string& label, const Visitor& visit) const {
  Source frames(source_);
  Progress progress(label, frames.length());
  while (const std::optional<Capture> capture = frames.next()) {
    visit(copy_of(capture->frame.image), capture->index, time_of(*capture));
    progress.advance();
  }
}

}  // namespace tagalong
