#pragma once

#include "host/learn/pose/samples.hpp"
#include "host/learn/pose/training.hpp"
#include "host/network/model_file.hpp"

// From a finished training to the model that flies.
namespace tagalong::learn {

Predictor in_floats(const Training& training);
// On the core's engine.
Predictor in_integers(const network::ModelFile& model);

struct Quantised {
  network::ModelFile model;  // the one with the smaller gap
  // The loss of the integer engine's answers against the float network's, on fresh samples.
  double calibrated_gap;
  double fine_tuned_gap;  // NaN without fine-tuning
};

// Calibrates, then fine-tunes for `steps`. Only samples of the training frames take part.
Quantised quantise_trained(const Training& training, int steps);

}  // namespace tagalong::learn
