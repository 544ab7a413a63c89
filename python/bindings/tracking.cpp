#include <fmt/ranges.h>

#include <cmath>

#include "host/follow/chosen_tracker.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

using Rectangle = std::tuple<long, long, long, long>;

TrackerSettings settings_of(const OptionalPath& model, const std::vector<std::string>& features,
                            bool fixed_scale) {
  TrackerSettings settings;
  settings.model = model.value_or("");
  settings.features = features;
  settings.fixed_scale = fixed_scale;
  return settings;
}

class BoundTracker {
 public:
  BoundTracker(const std::string& name, const OptionalPath& model,
               const std::vector<std::string>& features, bool fixed_scale)
      : tracker_(known(name), settings_of(model, features, fixed_scale)) {}

  bool init(const ImageArray& image, const Quadruple& box) {
    const Working working(mutex_);
    last_ = {};
    require(tracker_.start(grey_view(image, scratch_), box_of(box)), "init");
    last_ = {true, box_of(box), 1};
    return true;
  }

  std::tuple<bool, Rectangle> update(const ImageArray& image) {
    const Working working(mutex_);
    last_ = tracker_.update(grey_view(image, scratch_));
    const Box box = last_.found ? last_.box : Box();
    return {
        last_.found,
        {std::lround(box.x), std::lround(box.y), std::lround(box.width), std::lround(box.height)}};
  }

  Track last() {
    const Working working(mutex_);
    return last_;
  }

 private:
  static const std::string& known(const std::string& name) {
    if (std::ranges::count(kTrackerNames, name) > 0) return name;
    throw Error("{:?} is not one of the trackers {}", name, fmt::join(kTrackerNames, ", "));
  }

  ChosenTracker tracker_;
  Track last_;
  cv::Mat scratch_;
  std::mutex mutex_;
};

class BoundDetector {
 public:
  explicit BoundDetector(const OptionalPath& model)
      : detector_(PocketFile::open(model.value_or("")), TrackerSettings().for_pocket()) {}

  std::optional<std::tuple<Quadruple, float>> detect(const ImageArray& image) {
    const Working working(mutex_);
    const GreyView view = grey_view(image, scratch_);
    require(detector_.check(view), "detect");
    const Track best = detector_.judge(detector_.detect(view));
    if (!best.found) return {};
    return {{tuple_of(best.box), best.confidence}};
  }

 private:
  OwnedPocketTracker detector_;
  cv::Mat scratch_;
  std::mutex mutex_;
};

}  // namespace

void bind_tracking(nb::module_& module) {
  nb::class_<BoundTracker>(module, "Tracker",
                           "Follows a box, as OpenCV's trackers do. Without init(), it starts on "
                           "the first head and shoulders that it finds.")
      .def(nb::init<const std::string&, const OptionalPath&, const std::vector<std::string>&,
                    bool>(),
           "name"_a = "kcf", nb::kw_only(), "model"_a = nb::none(), "features"_a = nb::tuple(),
           "fixed_scale"_a = false)
      .def("init", &BoundTracker::init, "image"_a, "box"_a, "Locks onto (x, y, width, height).")
      .def("update", &BoundTracker::update, "image"_a,
           "Whether the target is in view, and its box in whole pixels; zeros if it is not.")
      .def_prop_ro(
          "box",
          [](BoundTracker& self) {
            const Track last = self.last();
            return last.found ? std::optional(tuple_of(last.box)) : std::nullopt;
          },
          "The last box, unrounded.")
      .def_prop_ro(
          "confidence", [](BoundTracker& self) { return self.last().confidence; }, "0 to 1.");

  nb::class_<BoundDetector>(module, "Detector", "The Pocket Tracker's head-and-shoulders detector.")
      .def(nb::init<const OptionalPath&>(), "model"_a = nb::none())
      .def("detect", &BoundDetector::detect, "image"_a,
           "The best (x, y, width, height) and its score, or None for nobody.");
}

}  // namespace tagalong::python
