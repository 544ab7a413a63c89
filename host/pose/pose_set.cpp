#include "host/pose/pose_set.hpp"

#include <map>
#include <mutex>

#include "core/image/camera_map.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/parallel_reading.hpp"
#include "host/io/workspace.hpp"

namespace tagalong {
namespace {

// kPoseCamera, with every further pair of rows that `source` sees straight ahead.
Camera tallest_view(const Camera& source) {
  const auto sees = [&source](float rows_up) {
    return math::within(source.project({kPoseCamera.fy, 0, rows_up}).y, 0.0F, 1.0F * source.height);
  };
  Camera view = kPoseCamera;
  while (view.height < kPoseMaxRows && sees(view.cy + 0.5F) && sees(-view.cy - 0.5F)) {
    view.height += 2;
    view.cy += 1;
  }
  return view;
}

// From frames of one size to the network's camera, exactly as in flight.
class Mapping {
 public:
  explicit Mapping(const Camera& source)
      : view_(tallest_view(source)), map_("the camera", source, view_) {}

  cv::Mat operator()(const cv::Mat& pixels) const {
    cv::Mat out(view_.height, view_.width, CV_8U);
    map_.apply(view_of(pixels), out.data);
    return out;
  }

 private:
  Camera view_;
  WithWorkspace<CameraMap> map_;
};

class Mappings {
 public:
  explicit Mappings(const PoseData& data) : data_(data) {}

  const Mapping& for_size(cv::Size size) {
    const std::lock_guard lock(mutex_);
    const std::pair key(size.width, size.height);
    if (!by_size_.contains(key))
      by_size_.try_emplace(key, data_.camera_choice().resolve(size.width, size.height));
    return by_size_.at(key);
  }

 private:
  const PoseData& data_;
  std::mutex mutex_;
  std::map<std::pair<int, int>, Mapping> by_size_;
};

void load_frame(PoseFrame& frame, Mappings& mappings, WithMasks with_masks) {
  const cv::Mat pixels = read_grey(frame.record.image);
  const Mapping& mapping = mappings.for_size(pixels.size());
  frame.image = mapping(pixels);
  if (with_masks == WithMasks::kNo) return;
  const cv::Mat mask = mapping(read_mask(frame.record.mask, pixels.size()));
  if (cv::hasNonZero(mask)) frame.mask = std::make_shared<PackedMask>(mask);
}

// Replacing the background of a frame with an empty mask would erase the person it is labelled for.
void note_empty_masks(const PoseSet& set) {
  const auto unmasked = [](const PoseFrame& frame) { return !frame.mask; };
  const size_t count = std::ranges::count_if(set, unmasked);
  if (count == 0) return;
  const fs::path& first = std::ranges::find_if(set, unmasked)->record.mask;
  if (count == set.size()) throw Error("{}: this mask and every other are empty", first);
  fmt::print(stderr,
             "{} of {} frames have an empty mask and keep their background; the first is {}\n",
             count, set.size(), first);
}

}  // namespace

PoseSet load_pose_set(const PoseData& data, WithMasks with_masks) {
  PoseSet set;
  for (PoseRecord& record : data.records()) set.emplace_back().record = std::move(record);
  Mappings mappings(data);
  read_in_parallel("frames", set.size(),
                   [&](size_t i) { load_frame(set[i], mappings, with_masks); });
  if (with_masks == WithMasks::kYes) note_empty_masks(set);
  return set;
}

cv::Mat read_mask(const fs::path& path, cv::Size size) {
  if (!fs::exists(path)) throw Error("{}: the mask is missing; `tagalong masks` makes it", path);
  const cv::Mat mask = read_grey(path);
  if (mask.size() != size) {
    throw Error("{}: a mask of {}x{} for an image of {}x{}", path, mask.cols, mask.rows, size.width,
                size.height);
  }
  // Labelling tools often write 0 and 1.
  return cv::norm(mask, cv::NORM_INF) == 1 ? mask * 255 : mask;
}

std::vector<PoseRecord> records_of(const PoseSet& set) {
  std::vector<PoseRecord> records;
  records.reserve(set.size());
  for (const PoseFrame& frame : set) records.push_back(frame.record);
  return records;
}

PoseSet subset(const PoseSet& set, const PoseSelection& selection) {
  selection.check(records_of(set));
  PoseSet selected;
  std::ranges::copy_if(set, std::back_inserter(selected),
                       [&](const PoseFrame& frame) { return selection.selects(frame.record); });
  return selected;
}

}  // namespace tagalong
