#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/trackers/detector_start.hpp"
#include "core/trackers/kcf.hpp"
#include "core/trackers/struck.hpp"
#include "host/io/camera_choice.hpp"
#include "host/io/pocket_file.hpp"

namespace tagalong {

inline const std::vector<std::string> kTrackerNames{"person", "lock",       "pocket",
                                                    "kcf",    "kcf-pocket", "struck"};

// The settings of every tracker, for whichever is named.
struct TrackerSettings {
  std::filesystem::path model;  // of the detector or person network; empty for the shipped one
  CameraChoice camera;
  PocketSettings pocket;
  std::vector<std::string> features;  // empty for the tracker's default
  std::optional<KcfKernel> kernel;
  bool fixed_scale = false;

  PocketSettings for_pocket() const;
};

// A tracker chosen by name. Without a call to start(), it takes its box from the detector.
class ChosenTracker : public Tracker {
 public:
  ChosenTracker(const std::string& name, const TrackerSettings& settings);
  virtual ~ChosenTracker() = default;

  Status start(const GreyView& image, const Box& box) override;
  Track update(const GreyView& image) override;

  // Starts on a frame that update() will be given next, and for which it then reports `box`.
  // A box that does not suit the frame is a UsageError.
  void start_ahead(const GreyView& image, const Box& box);

  // m that a box covers when none was given.
  float detected_height() const;
  bool fixed_scale() const { return fixed_scale_; }
  const OwnedPocketTracker& detector() const { return detector_; }

 private:
  OwnedPocketTracker detector_;
  std::shared_ptr<Tracker> adaptive_;
  DetectorStart from_detector_;
  Tracker* active_ = &detector_;
  bool fixed_scale_;
  std::optional<Box> pending_;
};

// Refuses frames that the detector's window does not fit in. `source` starts the message.
void require_searchable(const PocketTracker& detector, int width, int height,
                        const std::string& source);

// Blames --box for a refusal to start.
void require_start(Status status, const GreyView& image);

}  // namespace tagalong
