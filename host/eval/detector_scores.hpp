#pragma once

#include "core/trackers/tracker.hpp"
#include "host/eval/overlap_scores.hpp"
#include "host/io/box_labels.hpp"
#include "host/report/report.hpp"

namespace tagalong {

struct DetectorScores {
  // Returns how well the frame went, from 0 to 1.
  double add(const LabelledImage& truth, const Track& found);
  // The measures that these labels allow.
  Table table() const;

  OverlapScores boxes;
  Share hits;          // of frames with a head point: the box holds it
  Share false_alarms;  // of frames with nobody
};

}  // namespace tagalong
