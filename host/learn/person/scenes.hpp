#pragma once

#include "host/learn/person/figure.hpp"

namespace tagalong::learn {

// A camera frame with its labels.
struct Scene {
  cv::Mat image;
  std::vector<Truth> people;
  std::vector<cv::Rect2f> unlabelled;  // where there may be heads that `people` leaves out
};

// What scenes are made from. Backgrounds hold nobody. They and the stills cover 160x96.
struct Material {
  std::vector<FigureGroup> groups;
  std::vector<cv::Mat> backgrounds;
  std::vector<Scene> stills = {};  // people who stand in their room, and in its light
};

// Background randomization, widened to empty rooms, crowds, occlusion and the faults of cameras.
class SceneMaker {
 public:
  explicit SceneMaker(const Material& material);

  // It is 160x96.
  Scene make(cv::RNG& random) const;

 private:
  // A figure at ever smaller sizes, so that shrinking never aliases.
  using Pyramid = std::vector<Figure>;

  Scene reframe_still(cv::RNG& random) const;
  const Pyramid& pick_figure(cv::RNG& random) const;
  cv::Mat pick_background(cv::Size size, cv::RNG& random) const;
  void add_person(Scene& scene, const Pyramid& pyramid, float scale, float roll,
                  cv::RNG& random) const;
  void add_clutter(Scene& scene, cv::RNG& random) const;

  std::vector<std::vector<Pyramid>> groups_;
  std::vector<float> shares_;  // cumulative
  std::vector<cv::Mat> backgrounds_;
  std::vector<Scene> stills_;
};

}  // namespace tagalong::learn
