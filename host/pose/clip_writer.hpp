#pragma once

#include <map>
#include <opencv2/core/mat.hpp>

#include "host/pose/labels.hpp"

namespace tagalong {

struct Clip {
  std::string name;
  std::string subject;
  std::string room;
};

// Adds one clip to a data set, which it starts if need be. labels.csv changes only in commit(), and
// several writers may work on one data set at once.
class ClipWriter {
 public:
  // It refuses another camera than the data set's and, without `replace`, a name that is taken.
  ClipWriter(std::filesystem::path folder, Clip clip, const Camera& camera, bool replace);
  ~ClipWriter();
  ClipWriter(const ClipWriter&) = delete;
  ClipWriter& operator=(const ClipWriter&) = delete;

  void add(const cv::Mat& frame, size_t index, double time, const PoseLabel& label,
           const cv::Mat& mask = {});
  void commit();

  // Where a clip's frames are, within its data set.
  static std::filesystem::path frames_of(const std::string& clip);

 private:
  using Row = std::map<std::string, std::string>;
  struct Rows {
    std::vector<std::string> columns;
    std::vector<Row> rows;
  };

  // The data set as it is now, without this clip.
  Rows read_others() const;

  std::filesystem::path folder_;
  Clip clip_;
  Camera camera_;
  bool replace_;
  std::filesystem::path pending_;
  std::filesystem::path pending_masks_;
  std::vector<Row> rows_;
};

}  // namespace tagalong
