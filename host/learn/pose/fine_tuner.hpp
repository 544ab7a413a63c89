#pragma once

#include <memory>

#include "host/learn/pose/backend.hpp"
#include "host/learn/pose/batch.hpp"
#include "host/network/float_network.hpp"

namespace tagalong::learn {

// Trains a Frontnet under the rounding that network::quantise() describes. Its target is what the
// float network answers, not the labels, so it wins back what rounding loses and cannot overfit.
class FineTuner {
 public:
  FineTuner(const network::FloatNetwork& calibrated, Backend backend);
  ~FineTuner();

  // The learning rate is in steps of the integers.
  void train(const Batch& batch, int64_t step, double learning_rate);
  // With rounding: [image][output].
  std::vector<float> predict(const Batch& batch) const;
  // Its weights are whole numbers of their scales.
  network::FloatNetwork rounded() const;

 private:
  struct Tensors;
  std::unique_ptr<Tensors> tensors_;
};

}  // namespace tagalong::learn
