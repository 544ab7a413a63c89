#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace tagalong {

// An image and the file of its mask. An empty mask records that nobody was found, so the files
// themselves are all the state that resuming needs.
struct MaskEntry {
  enum class State { kMissing, kPerson, kNobody };

  std::filesystem::path image;
  std::filesystem::path mask;
  State state = State::kMissing;

  // With `smooth`, through a Gaussian of sigma 1 px.
  void store(const cv::Mat& pixels, bool smooth);
};

// For a pose data set, or else for the images of a folder. The masks go into `masks`, or if that is
// empty where training looks for them. Unreadable images are refused, and with `resume` the state
// of each mask is read.
std::vector<MaskEntry> list_masks(const std::filesystem::path& data,
                                  const std::filesystem::path& masks, bool resume);

// Up to 48 frames with their masks outlined: some with nobody, the rest evenly spread.
cv::Mat mask_sheet(const std::vector<MaskEntry>& entries);

}  // namespace tagalong
