#include "host/learn/pocket/validation.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"

namespace tagalong::learn {
namespace {

struct Trial {
  LabelledImage truth;
  Detection best;

  Track at(float threshold) const { return {best.score >= threshold, best.box}; }
  bool on_a_person() const {
    return DetectorScores().add(truth, at(-INFINITY)) >= 0.5 && !truth.empty();
  }
};

Trial run_trial(PocketTracker& detector, const Example& example) {
  Trial trial{{}, detector.detect(view_of(example.image))};
  trial.truth.boxes = example.people;
  return trial;
}

float balanced_threshold(const std::vector<Trial>& trials) {
  std::vector<float> right, wrong;
  for (const Trial& trial : trials) {
    if (trial.on_a_person()) right.push_back(trial.best.score);
    if (trial.truth.empty()) wrong.push_back(trial.best.score);
  }
  // With nothing to tell apart, the classifier's own even odds are the only evidence.
  if (right.empty() || wrong.size() < 5) return 0;
  float best = 0;
  double lowest_cost = INFINITY;
  for (int tenths = -30; tenths <= 100; ++tenths) {
    const float threshold = tenths / 10.0F;
    // Soft counts keep a handful of borderline frames from deciding.
    const auto accepted = [threshold](const std::vector<float>& scores) {
      double sum = 0;
      for (const float score : scores) sum += 1 / (1 + std::exp(3 * (threshold - score)));
      return sum / static_cast<double>(scores.size());
    };
    const double cost = 1 - accepted(right) + accepted(wrong);
    if (cost < lowest_cost) std::tie(best, lowest_cost) = std::pair(threshold, cost);
  }
  return best;
}

}  // namespace

Validation validate(const PocketFile& model, const PocketSettings& settings,
                    const PocketPart& held_out, std::optional<float> threshold) {
  OwnedPocketTracker detector(model, settings);
  std::vector<Trial> trials;
  trials.reserve(held_out.own.size() + held_out.backgrounds.size());
  for (const Example* example : held_out.own) trials.push_back(run_trial(detector, *example));
  for (const cv::Mat& photo : held_out.backgrounds)
    trials.push_back(run_trial(detector, {photo, {}, {}}));

  const size_t own_trials = trials.size();
  cv::RNG random(1);
  for (const Example* example : held_out.strangers)
    trials.push_back(run_trial(detector, vary(*example, held_out.backgrounds, random)));

  Validation result;
  result.threshold = threshold ? *threshold : balanced_threshold(trials);
  for (const Trial& trial : std::span(trials).first(own_trials))
    result.own.add(trial.truth, trial.at(result.threshold));
  for (const Trial& trial : std::span(trials).subspan(own_trials)) {
    result.strangers_found.add(trial.on_a_person() && trial.at(result.threshold).found);
  }
  return result;
}

}  // namespace tagalong::learn
