#pragma once

#include "core/trackers/tracker.hpp"
#include "host/eval/sequences.hpp"
#include "host/eval/tracking_scores.hpp"

namespace tagalong {

// A tracker at one frame rate, and what it did on each sequence so far.
struct Contender {
  std::string name;
  std::shared_ptr<Tracker> tracker;  // null for results read from files
  size_t step = 1;                   // it sees one frame in so many

  // Boxes are in the sequence's own pixels, for the frames that it saw.
  std::vector<Boxes> boxes = {};
  std::vector<TrackingScores> scores = {};

  void add(const Sequence& sequence, Boxes found, double milliseconds);
};

struct Playback {
  cv::Size fit;                  // frames are shrunk to fit this; empty for their own size
  size_t max_frames = SIZE_MAX;  // of each sequence
};

// Decodes each sequence once for all contenders, which start from its first true box.
void run_trackers(const std::vector<Sequence>& sequences, const Playback& playback,
                  std::vector<Contender>& contenders);

// Scores `folder`/NAME.txt, or NAME/NAME_001.txt as GOT-10k's toolkit writes it.
Contender read_results(const std::vector<Sequence>& sequences, const std::filesystem::path& folder,
                       int origin);

}  // namespace tagalong
