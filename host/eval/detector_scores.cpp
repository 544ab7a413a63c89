#include "host/eval/detector_scores.hpp"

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

}  // namespace tagalong
