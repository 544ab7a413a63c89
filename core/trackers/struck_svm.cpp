#include "core/trackers/struck_svm.hpp"

#include "core/kernels/compare.hpp"
#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

constexpr int kOptimizeSteps = 10;  // after each ProcessOld
constexpr float kNegligible = 1e-6F;

}  // namespace

void StructuredSvm::reserve(const Problem& problem, Arena& arena) {
  problem_ = problem;
  // ProcessNew adds two vectors before the budget is enforced, and a pattern has at least two.
  capacity_ = math::round_up(problem.budget + 2, kernels::kTableGroup);
  const int patterns = problem.budget / 2 + 1;
  basis_.reserve(problem.layout, capacity_, arena);
  patterns_ = arena.take<uint8_t>(patterns * problem.candidates * problem.layout.length);
  supports_ = arena.take<SupportVector>(capacity_);
  coefficients_ = arena.take<float>(capacity_);
  kernels_ = arena.take<float>(capacity_ * capacity_);
  row_ = arena.take<float>(capacity_);
}

void StructuredSvm::clear() {
  size_ = 0;
  random_ = 1;
  basis_.clear();
  planes::clear(coefficients_, capacity_);
}

const uint8_t* StructuredSvm::features(int pattern, int candidate) const {
  return patterns_ + (pattern * problem_.candidates + candidate) * problem_.layout.length;
}

uint8_t* StructuredSvm::next_pattern() {
  for (next_ = 0; find(next_, 0) >= 0;) ++next_;
  return patterns_ + next_ * problem_.candidates * problem_.layout.length;
}

float StructuredSvm::score(const uint8_t* features) {
  return planes::dot(coefficients_, row_, basis_.compare(features, size_, row_));
}

void StructuredSvm::learn(int revisits) {
  process_new(next_);
  keep_budget();
  for (int i = 0; i < revisits && size_ > 0; ++i) {
    process_old();
    keep_budget();
    for (int j = 0; j < kOptimizeSteps && size_ > 0; ++j) optimize();
  }
}

void StructuredSvm::process_new(int pattern) {
  const Choice worst = most_violating(pattern);
  if (worst.candidate == 0) return;
  const int up = add(pattern, {0, -score(features(pattern, 0))});
  step(up, add(pattern, worst));
}

void StructuredSvm::process_old() {
  const int pattern = random_pattern();
  const int up = best_to_raise(pattern);
  const Choice worst = most_violating(pattern);
  const int down = find(pattern, worst.candidate);
  step(up, down >= 0 ? down : add(pattern, worst));
}

void StructuredSvm::optimize() {
  const int pattern = random_pattern();
  const int up = best_to_raise(pattern);
  int down = up;
  for (int i = 0; i < size_; ++i) {
    if (supports_[i].pattern == pattern && supports_[i].gradient < supports_[down].gradient)
      down = i;
  }
  step(up, down);
}

// Folds into its pattern's true vector the false one whose loss changes the weights least.
void StructuredSvm::keep_budget() {
  while (size_ > problem_.budget) {
    int victim = -1;
    int heir = -1;
    float least = 0;
    for (int truth = 0; truth < size_; ++truth) {
      if (supports_[truth].candidate != 0) continue;
      for (int i = 0; i < size_; ++i) {
        if (i == truth || supports_[i].pattern != supports_[truth].pattern) continue;
        const float change = coefficients_[i] * coefficients_[i] * squared_distance(i, truth);
        if (victim >= 0 && change >= least) continue;
        least = change;
        victim = i;
        heir = truth;
      }
    }
    transfer(heir, victim, coefficients_[victim]);
  }
}

// Sequential minimal optimisation: the best exchange of weight between two vectors of a pattern.
void StructuredSvm::step(int up, int down) {
  const float gain = supports_[up].gradient - supports_[down].gradient;
  const float wanted = gain / math::max(squared_distance(up, down), kNegligible);
  transfer(up, down, math::clamp(wanted, 0.0F, headroom(up)));
}

void StructuredSvm::transfer(int to, int from, float amount) {
  coefficients_[to] += amount;
  coefficients_[from] -= amount;
  const float* const to_row = kernel_row(to);
  const float* const from_row = kernel_row(from);
  for (int i = 0; i < size_; ++i) supports_[i].gradient -= amount * (to_row[i] - from_row[i]);

  // A pattern goes as a whole once it has no false vector left, so it always has its true one.
  const int pattern = supports_[to].pattern;
  int kept = 0;
  for (int i = size_ - 1; i >= 0; --i) {
    if (supports_[i].pattern != pattern || supports_[i].candidate == 0) continue;
    if (coefficients_[i] > -kNegligible) {
      remove(i);
    } else {
      ++kept;
    }
  }
  if (kept == 0) remove(find(pattern, 0));
}

StructuredSvm::Choice StructuredSvm::most_violating(int pattern) {
  Choice worst{0, 0};
  for (int candidate = 0; candidate < problem_.candidates; ++candidate) {
    const float gradient = -problem_.losses[candidate] - score(features(pattern, candidate));
    if (candidate == 0 || gradient < worst.gradient) worst = {candidate, gradient};
  }
  return worst;
}

int StructuredSvm::best_to_raise(int pattern) const {
  int best = -1;
  for (int i = 0; i < size_; ++i) {
    if (supports_[i].pattern != pattern || headroom(i) <= 0) continue;
    if (best < 0 || supports_[i].gradient > supports_[best].gradient) best = i;
  }
  return best;
}

// A true vector's coefficient may rise to the slack cost, and a false one's to zero.
float StructuredSvm::headroom(int i) const {
  return (supports_[i].candidate == 0 ? problem_.slack_cost : 0) - coefficients_[i];
}

float StructuredSvm::squared_distance(int i, int j) const {
  return kernel_row(i)[i] + kernel_row(j)[j] - 2 * kernel_row(i)[j];
}

int StructuredSvm::find(int pattern, int candidate) const {
  for (int i = 0; i < size_; ++i) {
    if (supports_[i].pattern == pattern && supports_[i].candidate == candidate) return i;
  }
  return -1;
}

int StructuredSvm::add(int pattern, Choice choice) {
  const int added = size_++;
  const uint8_t* const vector = features(pattern, choice.candidate);
  supports_[added] = {pattern, choice.candidate, choice.gradient};
  basis_.put(added, vector);
  basis_.compare(vector, size_, kernel_row(added));
  for (int i = 0; i < added; ++i) kernel_row(i)[added] = kernel_row(added)[i];
  return added;
}

// The last vector moves into the gap.
void StructuredSvm::remove(int i) {
  const int last = --size_;
  supports_[i] = supports_[last];
  coefficients_[i] = coefficients_[last];
  coefficients_[last] = 0;
  basis_.put(i, features(supports_[i].pattern, supports_[i].candidate));
  for (int j = 0; j < last; ++j) {
    kernel_row(i)[j] = kernel_row(j)[i] = kernel_row(last)[j == i ? last : j];
  }
}

int StructuredSvm::random_pattern() {
  random_ = random_ * 1664525 + 1013904223;
  return supports_[(random_ >> 16) * size_ >> 16].pattern;
}

}  // namespace tagalong
