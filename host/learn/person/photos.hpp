#pragma once

#include <filesystem>

#include "host/learn/person/figure.hpp"

namespace tagalong::learn {

struct Photos {
  std::vector<Figure> standing;  // whole people with a mask and no keypoints
  std::vector<Figure> frontal;   // these two have keypoints
  std::vector<Figure> turned;
};

// The people of a folder's people.csv, labelled from their masks and keypoints by the proportions
// of an average adult. Those who are too small, or not upright, are left out.
Photos read_photos(const std::filesystem::path& folder);

}  // namespace tagalong::learn
