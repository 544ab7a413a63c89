#include "host/learn/pose/results.hpp"

#include <cmath>

namespace tagalong::learn {

PoseTest compare_precisions(const std::string& name, const PoseSet& frames,
                            const Training& training, const network::ModelFile& model) {
  const auto poses = [&](const Predictor& predictor) {
    return answers_to_frames(predictor, training.camera(), frames).poses();
  };
  return {name,
          records_of(frames),
          {{"float", poses(in_floats(training))}, {"int8", poses(in_integers(model))}}};
}

double largest_r2_loss(const PoseTest& precisions) {
  const PoseScores floats = score_poses(precisions.records, precisions.runs[0].predictions);
  const PoseScores integers = score_poses(precisions.records, precisions.runs[1].predictions);
  double largest = 0;
  // fmax passes over a variable that has no R2.
  for (int v = 0; v < kOutputs; ++v) largest = std::fmax(largest, floats.r2[v] - integers.r2[v]);
  return largest;
}

Plot loss_plot(const std::string& title, const Training& training) {
  Plot plot{title, "epoch", "sum of the four L1 losses"};
  const auto add = [&](const char* name, double EpochLosses::* loss) {
    Series& series = plot.series.emplace_back(name);
    if (training.losses().size() < 25) series.style = Series::Style::kMarkedLine;
    for (const EpochLosses& epoch : training.losses()) {
      series.y.push_back(epoch.*loss);
      series.x.push_back(static_cast<double>(series.y.size()));
    }
  };
  add("training", &EpochLosses::training);
  if (!training.split().validation.empty()) {
    add("validation", &EpochLosses::validation);
    add("validation, not augmented", &EpochLosses::plain_validation);
  }
  return plot;
}

}  // namespace tagalong::learn
