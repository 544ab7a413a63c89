#pragma once

#include <array>
#include <memory>
#include <vector>

#include "host/learn/pose/backend.hpp"
#include "host/learn/pose/batch.hpp"
#include "host/network/float_network.hpp"

namespace tagalong::learn {

// A Frontnet in training, with its optimiser.
class Learner {
 public:
  // Only the shapes and camera of `frontnet` matter. The untrained network answers near
  // `typical_label`.
  Learner(const network::FloatNetwork& frontnet, const std::array<float, kOutputs>& typical_label,
          uint64_t seed, Backend backend);
  ~Learner();

  // Returns the sum of the four L1 losses. Dropout is drawn from the seed and `step`.
  float train(const Batch& batch, int64_t step, double learning_rate);
  // [image][output]
  std::vector<float> predict(const Batch& batch) const;
  // With batch normalisation folded into the weights.
  network::FloatNetwork folded() const;

  // Everything that training changes: weights, running statistics and the optimiser's moments.
  std::vector<float> state() const;
  void restore(const std::vector<float>& state);

 private:
  struct Tensors;
  std::unique_ptr<Tensors> tensors_;
};

}  // namespace tagalong::learn
