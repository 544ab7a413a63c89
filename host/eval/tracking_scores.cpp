#include "host/eval/tracking_scores.hpp"

#include "host/eval/overlap_scores.hpp"

namespace tagalong {

TrackingScores score_tracking(const Boxes& truth, const Boxes& found, double milliseconds) {
  TrackingScores scores;
  OverlapScores overlaps;
  Share wrong;
  const size_t levels = scores.success.size();
  for (size_t frame = 1; frame < truth.size(); ++frame) {
    const auto& target = truth[frame];
    const auto& box = found.at(frame);
    const double shared = target && box ? overlap(*target, *box) : 0;
    wrong.add(box && shared < kWrongOverlap);
    if (!target) continue;
    overlaps.add(shared);
    if (!box) continue;
    const double error =
        std::hypot(box->centre_x() - target->centre_x(), box->centre_y() - target->centre_y());
    for (size_t level = 0; level < levels; ++level) {
      scores.success[level] += shared > static_cast<double>(level) / (levels - 1) ? 1 : 0;
      scores.nearness[level] += error <= static_cast<double>(level) ? 1 : 0;
    }
  }
  for (size_t level = 0; level < levels; ++level) {
    scores.success[level] /= overlaps.frames();
    scores.nearness[level] /= overlaps.frames();
  }
  scores.auc = overlaps.ata();
  scores.precision = scores.nearness[kPrecisionPixels];
  scores.otp = overlaps.otp();
  scores.failure_rate = overlaps.failure_rate();
  scores.wrong = wrong.value();
  scores.milliseconds = milliseconds;
  return scores;
}

TrackingScores mean_of(std::span<const TrackingScores> sequences) {
  TrackingScores mean;
  const auto average = [&](auto figure) {
    double sum = 0;
    double count = 0;
    for (const TrackingScores& scores : sequences) {
      if (std::isnan(figure(scores))) continue;
      sum += figure(scores);
      ++count;
    }
    figure(mean) = sum / count;
  };
  using Scores = TrackingScores;
  for (const auto member : {&Scores::auc, &Scores::precision, &Scores::otp, &Scores::failure_rate,
                            &Scores::wrong, &Scores::milliseconds}) {
    average([member](auto& scores) -> auto& { return scores.*member; });
  }
  for (const auto curve : {&Scores::success, &Scores::nearness}) {
    for (size_t level = 0; level < mean.success.size(); ++level) {
      average([=](auto& scores) -> auto& { return (scores.*curve)[level]; });
    }
  }
  return mean;
}

}  // namespace tagalong
