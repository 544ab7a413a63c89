#include "core/trackers/detector_start.hpp"

namespace tagalong {
namespace {

constexpr int kDetectionsToStart = 3;  // lets the box settle, since the tracker will learn it
constexpr int kPatience = 8;           // frames for the tracker to find its own target again

}  // namespace

Status DetectorStart::start(const GreyView& image, const Box& box) {
  const Status status = tracker_->start(image, box);
  given_box_ = started_ = status.ok();
  return status;
}

Track DetectorStart::update(const GreyView& image) {
  if (given_box_) return tracker_->update(image);
  if (!started_ || detections_ > 0) return detect(image);
  if (frames_lost_ > kPatience) {
    --frames_lost_;  // they take turns
    return detect(image);
  }
  const Track track = tracker_->update(image);
  frames_lost_ = track.found ? 0 : frames_lost_ + 1;
  return track;
}

Track DetectorStart::detect(const GreyView& image) {
  const Track track = detector_->update(image);
  detections_ = track.found ? detections_ + 1 : 0;
  if (detections_ == kDetectionsToStart) {
    started_ = tracker_->start(image, track.box).ok();
    frames_lost_ = detections_ = 0;
    // Its lock will be stale by the next restart, and a lock lowers its threshold.
    (void)detector_->start({}, {});
  }
  return track;
}

}  // namespace tagalong
