#include "host/eval/detector_scores.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tagalong {

double DetectorScores::add(const LabelledImage& truth, const Track& found) {
  if (truth.empty()) {
    false_alarms.add(found.found);
    return found.found ? 0 : 1;
  }
  if (truth.head) {
    const bool hit = found.found && shared_area(found.box, Box::around(truth.head->x, truth.head->y,
                                                                       0.1F, 0.1F)) > 0;
    hits.add(hit);
    return hit ? 1 : 0;
  }
  double best = 0;
  for (const Box& box : truth.boxes)
    best = std::max<double>(best, found.found ? overlap(box, found.box) : 0);
  boxes.add(best);
  return best;
}

Table DetectorScores::table() const {
  Table rows{{"measure", "images", "value"}};
  const auto add_row = [&rows](const char* name, int images, double value) {
    if (images > 0) rows.push_back({name, fmt::to_string(images), fmt::format("{:.3f}", value)});
  };
  add_row("ATA", boxes.frames(), boxes.ata());
  add_row("OTP", boxes.frames(), boxes.otp());
  add_row("failure rate", boxes.frames(), boxes.failure_rate());
  add_row("hit rate", hits.trials, hits.value());
  add_row("false alarm rate", false_alarms.trials, false_alarms.value());
  return rows;
}

}  // namespace tagalong
