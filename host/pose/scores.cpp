#include "host/pose/scores.hpp"

#include <cmath>
#include <complex>

#include "host/io/error.hpp"

namespace tagalong {
namespace {

double difference(const PoseLabel& a, const PoseLabel& b, size_t variable) {
  const double plain = static_cast<double>(a[variable]) - b[variable];
  return variable == kPosePhi ? wrapped_angle(plain) : plain;
}

}  // namespace

PoseLabel mean_label(const std::vector<PoseRecord>& records) {
  std::array<double, 3> sum{};
  std::complex<double> direction;
  for (const PoseRecord& record : records) {
    for (size_t axis = 0; axis < sum.size(); ++axis) sum[axis] += record.label[axis];
    direction += std::polar(1.0, static_cast<double>(record.label[kPosePhi]));
  }
  const auto mean = [&](size_t axis) { return static_cast<float>(sum[axis] / records.size()); };
  return {mean(kPoseX), mean(kPoseY), mean(kPoseZ), static_cast<float>(std::arg(direction))};
}

PoseScores score_poses(const std::vector<PoseRecord>& records, const PosePredictions& predictions) {
  if (records.size() != predictions.size()) {
    throw Error("{} predictions for {} labels", predictions.size(), records.size());
  }
  std::vector<PoseRecord> answered;
  for (size_t i = 0; i < records.size(); ++i) {
    if (predictions[i]) answered.emplace_back().label = records[i].label;
  }
  const PoseLabel mean = mean_label(answered);
  PoseScores scores{.frames = records.size(), .missed = records.size() - answered.size()};
  std::array<double, 4> unexplained{};
  std::array<double, 4> total{};
  for (size_t i = 0; i < records.size(); ++i) {
    if (!predictions[i]) continue;
    std::array<double, 4> error{};
    for (size_t v = 0; v < error.size(); ++v) {
      error[v] = difference(*predictions[i], records[i].label, v);
      scores.mae[v] += std::abs(error[v]);
      unexplained[v] += error[v] * error[v];
      total[v] += std::pow(difference(mean, records[i].label, v), 2);
    }
    scores.position_error += std::hypot(error[kPoseX], error[kPoseY], error[kPoseZ]);
  }
  const auto count = static_cast<double>(answered.size());
  scores.position_error /= count;
  for (size_t v = 0; v < total.size(); ++v) {
    scores.mae[v] /= count;
    scores.r2[v] = total[v] > 1e-12 * count ? 1 - unexplained[v] / total[v] : NAN;
  }
  return scores;
}

}  // namespace tagalong
