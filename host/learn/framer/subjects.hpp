#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <vector>

#include "core/image/box.hpp"

namespace tagalong::learn {

// A body or a head in its photograph, at several sizes, each half the one before.
struct Subject {
  Box box;  // at the first size
  std::vector<cv::Mat> photo;
  std::vector<cv::Mat> mask;  // of the whole person; empty where there is none
};

struct Subjects {
  std::vector<Subject> bodies;  // all have masks
  std::vector<Subject> heads;
};

// Reads a table of people: image, mask, instance, x0, y0, x1, y1 and COCO's keypoints.
Subjects read_subjects(const std::filesystem::path& table);

}  // namespace tagalong::learn
