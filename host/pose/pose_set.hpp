#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "host/pose/labels.hpp"
#include "host/pose/packed_mask.hpp"

namespace tagalong {

constexpr int kPoseWidth = 160;
constexpr int kPoseHeight = 96;
constexpr int kPoseMaxRows = 160;
// What a pose network sees. A network of 80x48 sees the same at half the resolution.
constexpr Camera kPoseCamera{kPoseWidth, kPoseHeight, 90, 90, 80, 48};

// A frame as kPoseCamera would have taken it, with as many more rows above and below as its own
// camera saw: from 160x96 to 160x160.
struct PoseFrame {
  PoseRecord record;
  cv::Mat image;
  std::shared_ptr<const PackedMask> mask;  // null if not loaded, or if nobody was segmented

  // The middle 96 rows, which are what a network is scored on. They are continuous in memory.
  cv::Mat level_view() const {
    return image.rowRange((image.rows - kPoseHeight) / 2, (image.rows + kPoseHeight) / 2);
  }
};

// Copies share their pixels.
using PoseSet = std::vector<PoseFrame>;

enum class WithMasks { kNo, kYes };

// Reads the selected frames into memory. One error names the images and masks that are unusable.
PoseSet load_pose_set(const PoseData& data, WithMasks with_masks);

// From 0 on the background to 255 on the person. It must have the size of its image.
cv::Mat read_mask(const std::filesystem::path& path, cv::Size size);

std::vector<PoseRecord> records_of(const PoseSet& set);
PoseSet subset(const PoseSet& set, const PoseSelection& selection);

}  // namespace tagalong
