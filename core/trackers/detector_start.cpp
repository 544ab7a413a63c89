#include "core/trackers/detector_start.hpp"

#include "core/follow/perceiver.hpp"

namespace tagalong {
namespace {

constexpr int kDetectionsToStart = 3;  // lets the box settle, since the tracker will learn it
constexpr int kPatience = 8;           // frames for the tracker to find its own target again
constexpr int kCheckEvery = 4;         // frames
constexpr int kChecksToSearch = 10;    // failed ones in a row

}  // namespace

float confidence_at(Tracker& detector, const GreyView& image, const Box& box) {
  if (!detector.start(image, box).ok()) return 0;
  const Track head = detector.update(image);
  (void)detector.start({}, {});
  const float apart = math::abs(head.box.centre_x() - box.centre_x()) +
                      math::abs(head.box.centre_y() - box.centre_y());
  return head.found && apart < box.height ? head.confidence : 0;
}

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
  return track.found ? checked(image, track) : track;
}

Track DetectorStart::checked(const GreyView& image, Track track) {
  if (++frames_unchecked_ == kCheckEvery) {
    frames_unchecked_ = 0;
    const bool is_head = confidence_at(*detector_, image, track.box) > kDoubtfulConfidence;
    failed_checks_ = is_head ? 0 : math::min(failed_checks_ + 1, kChecksToSearch);
  } else if (frames_unchecked_ == kCheckEvery / 2 && failed_checks_ == kChecksToSearch) {
    detections_ = detector_->update(image).found ? 1 : 0;
  }
  if (failed_checks_ > 0) track.confidence = math::min(track.confidence, kDoubtfulConfidence);
  return track;
}

Track DetectorStart::detect(const GreyView& image) {
  const Track track = detector_->update(image);
  detections_ = track.found ? detections_ + 1 : 0;
  if (detections_ == kDetectionsToStart) {
    started_ = tracker_->start(image, track.box).ok();
    frames_lost_ = detections_ = failed_checks_ = 0;
    // Its lock will be stale by the next restart, and a lock lowers its threshold.
    (void)detector_->start({}, {});
  }
  return track;
}

}  // namespace tagalong
