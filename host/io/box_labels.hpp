#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/image/box.hpp"
#include "core/image/camera.hpp"

namespace tagalong {

struct LabelledImage {
  std::filesystem::path file;
  std::vector<Box> boxes;     // head and shoulders of each person
  std::optional<Pixel> head;  // in data sets that mark a point instead
  std::filesystem::path mask;
  std::string split;  // in lower case
  std::string place;  // of its first row

  bool is_test() const { return split.starts_with("test"); }
  bool empty() const { return boxes.empty() && !head; }
};

// `data` is a folder or its CSV file. The file, by default labels.csv, has a row for each person:
// file, box_x, box_y, box_w, box_h (or x, y, w, h), and optionally split and mask. A row with no
// box is an image with nobody. Images come back in natural order.
std::vector<LabelledImage> read_box_labels(const std::filesystem::path& data,
                                           const std::filesystem::path& labels = {});

}  // namespace tagalong
