#include "host/cli/tracker_options.hpp"

#include "host/cli/options.hpp"
#include "host/io/text.hpp"
#include "host/network/person_file.hpp"

namespace tagalong::cli {

void add_detector_options(CLI::App& app, TrackerSettings& settings) {
  app.add_option("--model", settings.model,
                 "A model from `train person` or `train pocket`, instead of the shipped one");
  app.add_option("--threshold-shift", settings.pocket.threshold_shift,
                 "Log-odds added to the detector's threshold: fewer false alarms, more misses")
      ->check(between(-100, 100));
  app.add_flag("--fixed-scale", settings.fixed_scale, "Keep one box size, as the paper does");
}

void add_tracker_settings(CLI::App& app, TrackerSettings& settings) {
  static const std::map<std::string, KcfKernel> kernels{{"linear", KcfKernel::kLinear},
                                                        {"polynomial", KcfKernel::kPolynomial},
                                                        {"gaussian", KcfKernel::kGaussian}};
  add_detector_options(app, settings);
  PocketSettings& pocket = settings.pocket;
  app.add_option("--search-width", pocket.search_width,
                 "Pocket: pixels searched round the last detection")
      ->check(between(8, kMaxFrameSide));
  app.add_option("--search-height", pocket.search_height, "The same, in height")
      ->check(between(8, kMaxFrameSide));
  app.add_option("--near-preference", pocket.near_preference,
                 "Pocket: log-odds lost one box away from the last detection")
      ->check(between(0, 1000));
  app.add_option("--features", settings.features,
                 "KCF takes hog or raw; Struck any mix, such as haar,histogram")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("")
      ->transform(CLI::IsMember({"raw", "hog", "haar", "histogram"}, CLI::ignore_case));
  app.add_option_function<std::string>(
         "--kernel", [&settings](const std::string& name) { settings.kernel = kernels.at(name); },
         "KCF's kernel")
      ->transform(CLI::IsMember(kernels, CLI::ignore_case));
}

void TrackerOptions::declare(CLI::App& app, const std::vector<std::string>& names) {
  command = &app;
  app.add_option("--tracker", name, "What finds the person")
      ->transform(CLI::IsMember(names, CLI::ignore_case));
  const auto set_box = [this](const std::string& text) {
    const auto numbers = parse_numbers(text).value_or(std::vector<double>());
    if (numbers.size() != 4) throw UsageError("--box {}: give x,y,w,h in pixels", text);
    const auto at = [&numbers](size_t i) { return static_cast<float>(numbers[i]); };
    box = {at(0), at(1), at(2), at(3)};
  };
  app.add_option_function<std::string>(
      "--box", set_box,
      "x,y,w,h of the target in the first frame; by default it finds a person itself");
  add_tracker_settings(app, settings);
}

std::string TrackerOptions::chosen_name() const {
  const auto given = [this](const char* option) {
    const CLI::Option* declared = command->get_option_no_throw(option);
    return declared != nullptr && declared->count() > 0;
  };
  if (given("--tracker")) return name;
  if (given("--model")) return network::is_person_file(settings.model) ? "person" : "pocket";
  const std::array of_pocket{"--threshold-shift", "--fixed-scale", "--search-width",
                             "--search-height", "--near-preference"};
  const bool sizes_its_box = !box && (given("--box-height") || given("--start-distance"));
  return sizes_its_box || std::ranges::any_of(of_pocket, given) ? "pocket" : name;
}

std::unique_ptr<ChosenTracker> TrackerOptions::start(const Source& source) const {
  const std::string chosen = chosen_name();
  auto tracker = std::make_unique<ChosenTracker>(chosen, settings);
  if (chosen == "pocket" || (chosen != "person" && !box))
    require_searchable(tracker->detector(), source, source.first());
  if (box) tracker->start_ahead(source.first().frame.image, *box);
  return tracker;
}

void require_searchable(const PocketTracker& detector, const Source& source,
                        const Capture& capture) {
  const GreyView& image = capture.frame.image;
  tagalong::require_searchable(detector, image.width, image.height, source.place(capture));
}

}  // namespace tagalong::cli
