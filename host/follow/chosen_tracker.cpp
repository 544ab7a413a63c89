#include "host/follow/chosen_tracker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/trackers/lock.hpp"
#include "host/follow/person_tracker.hpp"

namespace tagalong {
namespace {

KcfSettings for_kcf(KcfSettings kcf, const TrackerSettings& settings) {
  if (settings.features == std::vector<std::string>{"raw"}) {
    kcf.features = KcfFeatures::kRaw;
  } else if (!settings.features.empty() && settings.features != std::vector<std::string>{"hog"}) {
    throw UsageError("--features {}: KCF takes hog or raw", fmt::join(settings.features, ","));
  }
  kcf.kernel = settings.kernel.value_or(kcf.kernel);
  kcf.estimate_scale = !settings.fixed_scale;
  return kcf;
}

StruckSettings for_struck(const TrackerSettings& settings) {
  StruckSettings struck;
  const auto has = [&](const char* name) {
    return std::ranges::count(settings.features, name) > 0;
  };
  if (!settings.features.empty()) {
    struck.features = {.raw = has("raw"),
                       .haar = has("haar"),
                       .histogram = has("histogram"),
                       .gradient = has("hog")};
  }
  struck.estimate_scale = !settings.fixed_scale;
  return struck;
}

std::shared_ptr<Tracker> make_adaptive(const std::string& name, const TrackerSettings& settings) {
  if (name == "pocket") return nullptr;
  if (name == "lock") {
    return std::make_shared<WithWorkspace<Lock>>(name, LockSettings{!settings.fixed_scale});
  }
  if (name == "person") {
    if (settings.fixed_scale) throw UsageError("--fixed-scale is not for --tracker person");
    return std::make_shared<PersonTracker>(network::PersonFile::open(settings.model),
                                           settings.camera);
  }
  if (name == "struck") return std::make_shared<WithWorkspace<Struck>>(name, for_struck(settings));
  const KcfSettings base = name == "kcf-pocket" ? KcfSettings::pocket() : KcfSettings();
  return std::make_shared<WithWorkspace<Kcf>>(name, for_kcf(base, settings));
}

}  // namespace

PocketSettings TrackerSettings::for_pocket() const {
  PocketSettings result = pocket;
  result.search_scales = !fixed_scale;
  return result;
}

ChosenTracker::ChosenTracker(const std::string& name, const TrackerSettings& settings)
    : detector_(PocketFile::open(name == "person" ? "" : settings.model), settings.for_pocket()),
      adaptive_(make_adaptive(name, settings)),
      fixed_scale_(adaptive_ ? settings.fixed_scale : !detector_.searches_scales()) {
  if (!adaptive_) return;
  from_detector_ = DetectorStart(detector_, *adaptive_);
  active_ = name == "person" ? adaptive_.get() : &from_detector_;
}

float ChosenTracker::detected_height() const {
  return active_ == adaptive_.get() ? network::Mark::kBoxHeight : detector_.model().box_height;
}

Status ChosenTracker::start(const GreyView& image, const Box& box) {
  pending_.reset();
  return active_->start(image, box);
}

void ChosenTracker::start_ahead(const GreyView& image, const Box& box) {
  require_start(start(image, box), image);
  if (adaptive_) pending_ = box;
}

Track ChosenTracker::update(const GreyView& image) {
  if (const std::optional<Box> box = std::exchange(pending_, {})) return {true, *box, 1};
  return active_->update(image);
}

void require_start(Status status, const GreyView& image) {
  if (!status.ok())
    throw UsageError("--box on {}x{} frames: {}", image.width, image.height, status.reason());
}

void require_searchable(const PocketTracker& detector, int width, int height,
                        const std::string& source) {
  const HogLayout& layout = detector.model().layout;
  if (width >= layout.window_width && height >= layout.window_height) return;
  throw Error("{}: {}x{} is smaller than the detector's {}x{} window", source, width, height,
              layout.window_width, layout.window_height);
}

}  // namespace tagalong
