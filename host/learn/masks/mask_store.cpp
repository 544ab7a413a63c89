#include "host/learn/masks/mask_store.hpp"

#include <map>
#include <opencv2/imgproc.hpp>
#include <set>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/parallel_reading.hpp"
#include "host/pose/pose_set.hpp"
#include "host/report/sheet.hpp"

namespace tagalong {
namespace {

using State = MaskEntry::State;

State state_of(const cv::Mat& mask) {
  return cv::hasNonZero(mask) ? State::kPerson : State::kNobody;
}

std::vector<MaskEntry> named_in(const fs::path& data, const fs::path& masks) {
  std::vector<MaskEntry> entries;
  if (fs::is_directory(data) && !fs::exists(data / kLabelsFile)) {
    for (const fs::path& image : list_images(data)) {
      entries.push_back(
          {image, mask_path(image, data, masks.empty() ? data / kMasksFolder : masks)});
    }
    return entries;
  }
  for (const PoseRecord& record : PoseData{data, {}, masks, {}}.records()) {
    entries.push_back({record.image, record.mask});
  }
  return entries;
}

// Drops repeated rows, and refuses masks that would replace an image or each other.
std::vector<MaskEntry> one_to_one(const std::vector<MaskEntry>& entries) {
  std::set<fs::path> images;
  for (const MaskEntry& entry : entries) images.insert(fs::weakly_canonical(entry.image));
  std::map<fs::path, fs::path> owners;
  std::vector<MaskEntry> kept;
  for (const MaskEntry& entry : entries) {
    const fs::path mask = fs::weakly_canonical(entry.mask);
    if (images.contains(mask))
      throw UsageError("{}: a mask would overwrite this image", entry.mask);
    const auto [owner, added] = owners.emplace(mask, entry.image);
    if (owner->second != entry.image) {
      throw Error("{} and {} would share the mask {}", owner->second, entry.image, entry.mask);
    }
    if (added) kept.push_back(entry);
  }
  return kept;
}

cv::Mat tile_of(const MaskEntry& entry) {
  const cv::Mat frame = read_grey(entry.image);
  const cv::Size size = tile_size(frame.size());
  const cv::Mat image = resized(frame, size);
  const cv::Mat mask = resized(read_mask(entry.mask, frame.size()), size) > 127;
  cv::Mat shaded = image / 2 + 20;
  image.copyTo(shaded, mask);
  cv::Mat tile = captioned(shaded, entry.image.filename());
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  cv::drawContours(tile, outlines, -1, kMarkColour);
  if (entry.state == State::kNobody) {
    cv::putText(tile, "nobody", {4, 16}, cv::FONT_HERSHEY_SIMPLEX, 0.5, kMarkColour, 1,
                cv::LINE_AA);
  }
  return tile;
}

}  // namespace

void MaskEntry::store(const cv::Mat& pixels, bool smooth) {
  cv::Mat stored = pixels.clone();
  if (smooth) cv::GaussianBlur(pixels, stored, {}, 1);
  fs::create_directories(fs::absolute(mask).parent_path());
  write_image(mask, stored);
  state = state_of(stored);
}

std::vector<MaskEntry> list_masks(const fs::path& data, const fs::path& masks, bool resume) {
  std::vector<MaskEntry> entries = one_to_one(named_in(data, masks));
  read_in_parallel("images", entries.size(), [&](size_t i) {
    const cv::Size size = read_grey(entries[i].image).size();
    if (resume && fs::exists(entries[i].mask))
      entries[i].state = state_of(read_mask(entries[i].mask, size));
  });
  return entries;
}

cv::Mat mask_sheet(const std::vector<MaskEntry>& entries) {
  constexpr size_t kTiles = 48;
  constexpr int kColumns = 8;
  std::vector<const MaskEntry*> nobody, found;
  for (const MaskEntry& entry : entries)
    (entry.state == State::kNobody ? nobody : found).push_back(&entry);
  std::vector<cv::Mat> tiles;
  const auto add = [&](const std::vector<const MaskEntry*>& group, size_t room) {
    const size_t shown = std::min(room, group.size());
    for (size_t i = 0; i < shown; ++i) tiles.push_back(tile_of(*group[i * group.size() / shown]));
  };
  add(nobody, std::max<size_t>(kColumns, kTiles - std::min(found.size(), kTiles)));
  add(found, kTiles - tiles.size());
  return contact_sheet(tiles, kColumns);
}

}  // namespace tagalong
