#pragma once

#include "host/eval/detector_scores.hpp"
#include "host/io/pocket_file.hpp"
#include "host/learn/pocket/training_set.hpp"

namespace tagalong::learn {

struct Validation {
  float threshold = 0;
  DetectorScores own;
  Share strangers_found;
};

// Searches each held-out image whole. With no threshold given, it takes the one that minimises the
// share of people missed plus the share of empty images with a box.
Validation validate(const PocketFile& model, const PocketSettings& settings,
                    const PocketPart& held_out, std::optional<float> threshold = {});

}  // namespace tagalong::learn
