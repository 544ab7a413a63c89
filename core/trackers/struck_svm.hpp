#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/struck_basis.hpp"

namespace tagalong {

// An online structured-output SVM on a budget, solved by LaRank's steps. A pattern is one frame's
// candidate boxes, of which the first is the true one.
class StructuredSvm {
 public:
  struct Problem {
    FeatureLayout layout;
    const float* losses = nullptr;  // of each candidate, the same in every pattern
    int candidates = 0;
    int budget = 0;
    float slack_cost = 0;
  };
  struct SupportVector {
    int pattern;
    int candidate;
    float gradient;
  };

  void reserve(const Problem& problem, Arena& arena);
  void clear();

  // Where to write the next pattern's feature vectors, one after another, before learn().
  uint8_t* next_pattern();
  void learn(int revisits);

  float score(const uint8_t* features);

  int size() const { return size_; }
  const SupportVector& support(int i) const { return supports_[i]; }
  float coefficient(int i) const { return coefficients_[i]; }
  const uint8_t* features(int pattern, int candidate) const;

 private:
  struct Choice {
    int candidate;
    float gradient;
  };

  void process_new(int pattern);
  void process_old();
  void optimize();
  void keep_budget();

  void step(int up, int down);
  void transfer(int to, int from, float amount);
  Choice most_violating(int pattern);
  int best_to_raise(int pattern) const;
  int find(int pattern, int candidate) const;
  int add(int pattern, Choice choice);
  void remove(int i);
  float headroom(int i) const;
  float squared_distance(int i, int j) const;
  int random_pattern();
  float* kernel_row(int i) const { return kernels_ + i * capacity_; }

  Problem problem_;
  KernelBasis basis_;
  int capacity_ = 0;
  int size_ = 0;
  int next_ = 0;
  uint32_t random_ = 0;
  uint8_t* patterns_ = nullptr;
  SupportVector* supports_ = nullptr;
  float* coefficients_ = nullptr;  // zero past size_
  float* kernels_ = nullptr;
  float* row_ = nullptr;
};

}  // namespace tagalong
