#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/learn/pose/backend.hpp"
#include "host/network/float_network.hpp"

namespace tagalong::learn {

// Inputs, and what each of their marks should be. A weight of 0 leaves a value free.
struct Lessons {
  Lessons(const network::FloatNetwork& design, int images);

  uint8_t* input(int64_t image) { return &pixels[image * width * height]; }
  size_t first_value(int64_t image, int cell = 0) const {
    return (image * cells + cell) * network::kMarkValues;
  }

  int count;
  int width;
  int height;
  int cells;
  std::vector<uint8_t> pixels;
  std::vector<float> targets;  // [image][cell][value]; evidence as 0 or 1
  std::vector<float> weights;
};

// A finder or a refiner in training.
class MarkLearner {
 public:
  // A network that has weights is fine-tuned: it keeps its statistics, and its weights do not
  // decay.
  MarkLearner(const network::FloatNetwork& start, uint64_t seed, Backend backend);
  ~MarkLearner();

  struct Outcome {
    float loss;
    std::vector<float> values;  // as they were before the step, laid out like the targets
  };
  Outcome train(const Lessons& lessons, int64_t step, double learning_rate);
  network::FloatNetwork folded() const;

  std::vector<float> state() const;
  void restore(std::span<const float> state);

 private:
  struct Tensors;
  std::unique_ptr<Tensors> tensors_;
};

}  // namespace tagalong::learn
