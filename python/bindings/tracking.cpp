#include <fmt/ranges.h>

#include <cmath>

#include "host/follow/chosen_tracker.hpp"
#include "host/follow/person_tracker.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

using Detection = std::tuple<Quadruple, float>;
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
  static std::string known(const std::string& name) {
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
  BoundDetector(const std::string& name, const OptionalPath& model, const std::string& camera,
                std::optional<double> fov)
      : camera_{camera, fov} {
    if (name == "person") {
      person_model_ = network::PersonFile::open(model.value_or(""));
    } else if (name == "pocket") {
      pocket_.emplace(PocketFile::open(model.value_or("")), TrackerSettings().for_pocket());
    } else {
      throw Error("{:?} is not one of the detectors person, pocket", name);
    }
  }

  std::vector<Detection> detect(const ImageArray& image) {
    const Working working(mutex_);
    const GreyView view = grey_view(image, scratch_);
    return pocket_ ? best_head(view) : everyone(view);
  }

 private:
  std::vector<Detection> best_head(const GreyView& image) {
    require(pocket_->check(image), "detect");
    const Track best = pocket_->judge(pocket_->detect(image));
    if (!best.found) return {};
    return {{tuple_of(best.box), best.confidence}};
  }

  std::vector<Detection> everyone(const GreyView& image) {
    const cv::Size size(image.width, image.height);
    if (!person_ || size != size_) {
      person_.emplace(*person_model_, camera_or_usual(camera_, size.width, size.height));
      size_ = size;
    }
    const network::Marks people = person_->detect(image);
    std::vector<Detection> found(people.count);
    for (int i = 0; i < people.count; ++i) {
      found[i] = {tuple_of(people.list[i].box()), people.list[i].confidence()};
    }
    return found;
  }

  CameraChoice camera_;
  std::optional<OwnedPocketTracker> pocket_;
  std::optional<network::PersonFile> person_model_;
  std::optional<network::OwnedPersonDetector> person_;
  cv::Size size_;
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
           "name"_a = "person", nb::kw_only(), "model"_a = nb::none(), "features"_a = nb::tuple(),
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

  nb::class_<BoundDetector>(module, "Detector", "Finds heads and shoulders in single images.")
      .def(nb::init<const std::string&, const OptionalPath&, const std::string&,
                    std::optional<double>>(),
           "name"_a = "person", nb::kw_only(), "model"_a = nb::none(), "camera"_a = "",
           "fov"_a = nb::none())
      .def("detect", &BoundDetector::detect, "image"_a,
           "Each (x, y, width, height) with its score. Pocket gives at most one.");
}

}  // namespace tagalong::python
