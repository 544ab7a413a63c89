#include "host/pose/clip_writer.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

constexpr std::array kColumns{"file", "x", "y", "z", "phi", "subject", "room", "clip", "time"};

class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : file_(open(folder.c_str(), O_RDONLY)) {
    flock(file_, LOCK_EX);
  }
  ~FolderLock() { close(file_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int file_;
};

bool same_lens(const Camera& a, const Camera& b) {
  const auto terms = [](const Camera& c) {
    return std::vector{c.fx, c.fy, c.cx, c.cy, c.k1, c.k2, c.p1, c.p2, c.k3};
  };
  return cv::norm(terms(a), terms(b), cv::NORM_INF) < 1e-3;
}

// A cell of a table that may have been through a spreadsheet, as this one writes it.
std::string rewritten(const Csv::Row& row, const std::string& column) {
  const std::string_view text = row.text(column);
  if (column == "file" || column == "mask") return csv_path(text);
  const bool numeric = column == "time" || std::ranges::count(kPoseVariableNames, column) > 0;
  if (parse_number(text)) return std::string(text);
  return numeric && !text.empty() ? fmt::format("{}", row.number(column)) : csv_text(text);
}

}  // namespace

fs::path ClipWriter::frames_of(const std::string& clip) { return fs::path("frames") / clip; }

ClipWriter::ClipWriter(fs::path folder, Clip clip, const Camera& camera, bool replace)
    : folder_(std::move(folder)), clip_(std::move(clip)), camera_(camera), replace_(replace) {
  if (clip_.name.empty() || clip_.name.find_first_of("/\\") != std::string::npos ||
      clip_.name.find_first_of(".=+-@") == 0 || trimmed(clip_.name) != clip_.name) {
    throw UsageError("{:?} cannot name a clip and its folder; give a plain name with --clip",
                     clip_.name);
  }
  read_others();
  // An interrupted run leaves this behind, for the next one to clear.
  pending_ = folder_ / frames_of("." + clip_.name);
  pending_masks_ = folder_ / kMasksFolder / frames_of("." + clip_.name);
  fs::remove_all(pending_);
  fs::remove_all(pending_masks_);
  fs::create_directories(pending_);
}

ClipWriter::~ClipWriter() {
  std::error_code ignored;
  fs::remove_all(pending_, ignored);
  fs::remove_all(pending_masks_, ignored);
}

ClipWriter::Rows ClipWriter::read_others() const {
  const fs::path frames = (folder_ / frames_of(clip_.name)).lexically_normal();
  bool taken = fs::exists(frames);
  Rows others;
  if (fs::exists(folder_ / kLabelsFile)) {
    const Csv csv(folder_ / kLabelsFile, {"file", "x", "y", "z", "phi"});
    others.columns = csv.columns();
    for (const Csv::Row& row : csv.rows()) {
      if (row.path("file").parent_path() == frames) {
        taken = true;
        continue;
      }
      Row& cells = others.rows.emplace_back();
      for (const std::string& column : others.columns) cells[column] = rewritten(row, column);
    }
  }
  if (taken && !replace_) {
    throw UsageError("{} already has a clip {}; give another --clip, or --replace", folder_,
                     clip_.name);
  }
  const fs::path calibration = folder_ / kCameraFile;
  if (!others.rows.empty() &&
      !(fs::exists(calibration) &&
        same_lens(read_calibration(calibration, camera_.width, camera_.height), camera_))) {
    throw Error("{}: missing, or not this recording's camera; a data set has one camera",
                calibration);
  }
  for (const char* column : kColumns) {
    if (std::ranges::count(others.columns, column) == 0) others.columns.emplace_back(column);
  }
  return others;
}

void ClipWriter::add(const cv::Mat& frame, size_t index, double time, const PoseLabel& label,
                     const cv::Mat& mask) {
  const std::string name = fmt::format("{:06}.png", index);
  write_image(pending_ / name, frame);
  if (!mask.empty()) {
    fs::create_directories(pending_masks_);
    write_image(pending_masks_ / name, mask);
  }
  Row& row = rows_.emplace_back(Row{{"file", csv_path(frames_of(clip_.name) / name)},
                                    {"subject", csv_text(clip_.subject)},
                                    {"room", csv_text(clip_.room)},
                                    {"clip", csv_text(clip_.name)},
                                    {"time", fmt::format("{:.4f}", time)}});
  for (size_t v = 0; v < label.size(); ++v)
    row[kPoseVariableNames[v]] = fmt::format("{:.4f}", label[v]);
}

void ClipWriter::commit() {
  const FolderLock lock(folder_);
  Rows all = read_others();
  if (all.rows.empty()) write_file(folder_ / kCameraFile, calibration_text(camera_));
  all.rows.insert(all.rows.end(), rows_.begin(), rows_.end());
  Output table(folder_ / kLabelsFile);
  std::vector<std::string> cells(all.columns.size());
  std::ranges::transform(all.columns, cells.begin(), csv_text);
  table.write(fmt::format("{}\n", fmt::join(cells, ",")));
  for (Row& row : all.rows) {
    std::ranges::transform(all.columns, cells.begin(),
                           [&row](auto& column) { return row[column]; });
    table.write(fmt::format("{}\n", fmt::join(cells, ",")));
  }
  table.flush();
  // The masks of frames that are replaced would no longer fit.
  fs::remove_all(folder_ / kMasksFolder / frames_of(clip_.name));
  fs::remove_all(folder_ / frames_of(clip_.name));
  fs::rename(pending_, folder_ / frames_of(clip_.name));
  if (fs::exists(pending_masks_)) {
    fs::rename(pending_masks_, folder_ / kMasksFolder / frames_of(clip_.name));
  }
  table.commit();
}

}  // namespace tagalong
