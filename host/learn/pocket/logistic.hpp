#pragma once

#include <cstdint>
#include <vector>

namespace tagalong::learn {

// Feature vectors of equal length, in 256ths.
struct Samples {
  // Refuses to grow past 1.5 GiB.
  void add(const int16_t* vector, bool is_positive);
  size_t size() const { return positive.size(); }

  size_t features = 0;
  std::vector<uint8_t> values;
  std::vector<bool> positive;
};

// The log-odds is weights . values + bias.
struct LinearClassifier {
  std::vector<float> weights;
  float bias = 0;
};

// Minimises the paper's equation 3 with L-BFGS, starting from `start` unless that is empty.
LinearClassifier fit_logistic(const Samples& samples, double lambda, const LinearClassifier& start);

}  // namespace tagalong::learn
