#include "host/cli/chosen_detector.hpp"

#include "host/cli/options.hpp"
#include "host/cli/tracker_options.hpp"
#include "host/follow/person_tracker.hpp"

namespace tagalong::cli {

void ChosenDetector::declare(CLI::App& app) {
  app.add_option("--detector", name_, "By default pocket, or whichever --model is for")
      ->transform(CLI::IsMember({"pocket", "person"}, CLI::ignore_case));
  add_detector_options(app, settings_);
  add_camera_options(app, settings_.camera);
}

void ChosenDetector::open() {
  if (name_ == "person" || (name_.empty() && network::is_person_file(model()))) {
    if (settings_.fixed_scale || settings_.pocket.threshold_shift != 0) {
      throw UsageError("--fixed-scale and --threshold-shift are for --detector pocket");
    }
    person_model_ = network::PersonFile::open(model());
  } else {
    pocket_ =
        std::make_unique<OwnedPocketTracker>(PocketFile::open(model()), settings_.for_pocket());
  }
}

Track ChosenDetector::detect(const Source& source, const Capture& capture) {
  const GreyView& image = capture.frame.image;
  if (!person_model_) {
    require_searchable(*pocket_, source, capture);
    return pocket_->judge(pocket_->detect(image));
  }
  if (person_size_ != std::pair(image.width, image.height)) {
    person_size_ = {image.width, image.height};
    person_ = std::make_unique<network::OwnedPersonDetector>(
        *person_model_, camera_or_usual(settings_.camera, image.width, image.height));
  }
  const network::Marks people = person_->detect(image);
  return people.count > 0 ? Track{true, people.list[0].box(), people.list[0].confidence()}
                          : Track();
}

}  // namespace tagalong::cli
