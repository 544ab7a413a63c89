#include "host/synth/references.hpp"

#include <nlohmann/json.hpp>

#include "host/render/camera_model.hpp"
#include "host/report/quantile.hpp"

namespace tagalong {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kFps = 30;
constexpr double kStartRange = 2;  // m
constexpr int kMovingFrames = 15;  // 10 degrees or 0.5 m a second
constexpr int kRestingFrames = 8;
constexpr float kBoxHeight = 0.5F, kBoxWidth = 0.43F;  // m, of head and shoulders

// A hovering camera and one person who faces it.
class Trial {
 public:
  Trial(const Assets& assets, uint64_t seed, const std::string& camera, PerceiverChoice choice)
      : world_(assets, {8, 8, 3, {}, seed}, {{seed}}), camera_(camera, seed) {
    world_.place(0, {kStartRange, 0, math::kPi});
    viewpoint_.position.z = world_.head(0).z - 0.1F;
    if (camera_.format() == PixelFormat::kStereoPair) choice.rig = {CameraModel::kStereoBaseline};
    if (choice.name == "kcf" || choice.name == "kcf-pocket" || choice.name == "struck") {
      const Pixel middle = camera_.lens().project({kStartRange, 0, 0});
      const float scale = camera_.lens().fy / kStartRange;
      choice.box = Box::around(middle.x, middle.y, kBoxWidth * scale, kBoxHeight * scale);
      choice.start_distance = kStartRange;
    }
    perceiver_.emplace(choice, camera_.lens());
  }

  // What the perceiver reports after moving there and resting, less the truth: degrees and metres.
  std::array<double, 2> errors_at(double degrees, double range) {
    Sighting sighting;
    for (int frame = 1; frame <= kMovingFrames + kRestingFrames; ++frame) {
      const double share = std::min(1.0, 1.0 * frame / kMovingFrames), time = frames_++ / kFps;
      const float speed = share < 1 ? std::abs(range - range_) * kFps / kMovingFrames : 0;
      const auto x = static_cast<float>(std::lerp(range_, range, share));
      world_.place(0, {x, 0, math::kPi, speed, -x, 0, static_cast<float>(time)});
      viewpoint_.attitude.yaw = -kDegree * std::lerp(degrees_, degrees, share);
      const cv::Mat pixels = camera_.capture(world_, viewpoint_, time);
      Frame view =
          view_frame(pixels.data, camera_.lens().width, pixels.rows, pixels.cols, camera_.format());
      view.time_us = std::llround(1e6 * time);
      view.has_attitude = true;
      view.attitude = viewpoint_.attitude;
      sighting = perceiver_->perceive(view);
    }
    degrees_ = degrees;
    range_ = range;
    if (!sighting.found) return {NAN, NAN};
    const Sighting truth{
        .box = {}, .position = seen_from(viewpoint_, world_.head(0)), .others = {}};
    return {(sighting.bearing() - truth.bearing()) / kDegree, sighting.range() - truth.range()};
  }

 private:
  World world_;
  CameraModel camera_;
  std::optional<ChosenPerceiver> perceiver_;
  Viewpoint viewpoint_;
  double degrees_ = 0;
  double range_ = kStartRange;
  int frames_ = 0;
};

std::vector<double> spaced(double first, double step, size_t count) {
  std::vector<double> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = first + step * i;
  return values;
}

ptrdiff_t missed(const std::vector<double>& errors) {
  return std::ranges::count_if(errors, [](double error) { return std::isnan(error); });
}

std::string figure(double value) { return std::isnan(value) ? "-" : fmt::format("{:.2f}", value); }

}  // namespace

ReferenceTests::ReferenceTests()
    : bearing_{"bearing", "deg", 0, spaced(-25, 5, 11), std::vector<std::vector<double>>(11)},
      range_{"range", "m", kStartRange, spaced(1, 0.25, 7), std::vector<std::vector<double>>(7)} {}

void ReferenceTests::repeat(const Assets& assets, uint64_t seed, const std::string& camera,
                            const PerceiverChoice& perceiver) {
  for (Test* test : {&bearing_, &range_}) {
    const ptrdiff_t start = std::ranges::find(test->stops, test->start) - test->stops.begin();
    for (const int way : {-1, 1}) {
      Trial trial(assets, seed, camera, perceiver);
      for (ptrdiff_t i = start; i >= 0 && i < std::ssize(test->stops); i += way) {
        const double error = test == &bearing_ ? trial.errors_at(test->stops[i], kStartRange)[0]
                                               : trial.errors_at(0, test->stops[i])[1];
        if (i != start || way < 0) test->errors[i].push_back(error);
      }
    }
  }
}

std::vector<double> ReferenceTests::Test::sizes() const {
  std::vector<double> all;
  for (const auto& at_stop : errors) {
    for (const double error : at_stop) all.push_back(std::abs(error));
  }
  return all;
}

Table ReferenceTests::Test::table() const {
  Table rows{{fmt::format("true {}, {}", name, unit), "least", "median", "most", "not found"}};
  for (size_t i = 0; i < stops.size(); ++i) {
    const auto at = [&](double share) { return figure(stops[i] + quantile(errors[i], share)); };
    rows.push_back(
        {fmt::format("{:g}", stops[i]), at(0), at(0.5), at(1), std::to_string(missed(errors[i]))});
  }
  return rows;
}

std::string ReferenceTests::Test::summary() const {
  const std::vector<double> all = sizes();
  return fmt::format(
      "The median {} error is {} {}, and the person was not found in {} of {} readings.", name,
      figure(quantile(all, 0.5)), unit, missed(all), all.size());
}

nlohmann::ordered_json ReferenceTests::json() const {
  nlohmann::ordered_json all;
  for (const Test* test : {&bearing_, &range_}) {
    all[test->name] = {{"unit", test->unit},
                       {"error_median", quantile(test->sizes(), 0.5)},
                       {"error_max", quantile(test->sizes(), 1)},
                       {"not_found", missed(test->sizes())},
                       {"stops", test->stops},
                       {"errors", test->errors}};
  }
  return all;
}

std::string ReferenceTests::text() const {
  return fmt::format("{}{}\n\n{}{}\n", to_text(bearing_.table()), bearing_.summary(),
                     to_text(range_.table()), range_.summary());
}

void ReferenceTests::add_to(Report& report) const {
  for (const Test* test : {&bearing_, &range_}) {
    Series measured{"", {}, {}, Series::Style::kBoxes, 0}, errors = measured;
    for (size_t i = 0; i < test->stops.size(); ++i) {
      for (const double error : test->errors[i]) {
        measured.x.push_back(test->stops[i]);
        measured.y.push_back(test->stops[i] + error);
        errors.y.push_back(error);
      }
    }
    errors.x = measured.x;
    const double margin = (test->stops[1] - test->stops[0]) / 2;
    const std::vector ends{test->stops.front() - margin, test->stops.back() + margin};
    const std::string axis = fmt::format("true {}, {}", test->name, test->unit);
    report.heading(test == &bearing_ ? "Bearing" : "Range");
    report.paragraph(test->summary());
    report.plot({"Measured " + test->name,
                 axis,
                 test->unit,
                 {{"", ends, ends, Series::Style::kDashed, 7}, measured}});
    report.plot(
        {"Its error", axis, test->unit, {{"", ends, {0, 0}, Series::Style::kDashed, 7}, errors}});
    report.table(test->table());
  }
}

}  // namespace tagalong
