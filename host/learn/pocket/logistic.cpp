#include "host/learn/pocket/logistic.hpp"

#include <lbfgs.h>

#include <cmath>
#include <memory>
#include <numeric>

#include "host/io/error.hpp"

namespace tagalong::learn {
namespace {

constexpr double kUnit = 256;

// The optimiser sees centred features in 0..1, which conditions the problem well, and then the
// bias.
class Objective {
 public:
  Objective(const Samples& samples, double lambda)
      : samples_(samples), lambda_(lambda), mean_(samples.features) {
    for (size_t i = 0; i < samples.values.size(); i += mean_.size()) {
      for (size_t j = 0; j < mean_.size(); ++j) mean_[j] += samples.values[i + j];
    }
    for (double& mean : mean_) mean /= static_cast<double>(samples.size());
  }

  LinearClassifier classifier(const double* theta) const {
    LinearClassifier result{std::vector<float>(mean_.size())};
    for (size_t j = 0; j < mean_.size(); ++j)
      result.weights[j] = static_cast<float>(theta[j] / kUnit);
    result.bias = static_cast<float>(theta[mean_.size()] - at_mean(result));
    return result;
  }

  void parameters(const LinearClassifier& from, double* theta) const {
    for (size_t j = 0; j < mean_.size(); ++j) theta[j] = from.weights[j] * kUnit;
    theta[mean_.size()] = from.bias + at_mean(from);
  }

  double evaluate(const double* theta, double* gradient) const {
    const size_t n = mean_.size();
    const LinearClassifier model = classifier(theta);
    std::vector<float> pull(n);
    double loss = 0;
    double total_residual = 0;
    for (size_t i = 0; i < samples_.size(); ++i) {
      const uint8_t* x = &samples_.values[i * n];
      float score = model.bias;
#pragma omp simd reduction(+ : score)
      for (size_t j = 0; j < n; ++j) score += model.weights[j] * x[j];
      const double sign = samples_.positive[i] ? 1 : -1;
      const double margin = sign * score;
      loss += std::max(-margin, 0.0) + std::log1p(std::exp(-std::abs(margin)));
      const auto residual = static_cast<float>(-sign / (1 + std::exp(margin)));
      if (std::abs(residual) < 1e-5F) continue;
      total_residual += residual;
#pragma omp simd
      for (size_t j = 0; j < n; ++j) pull[j] += residual * x[j];
    }
    const auto m = static_cast<double>(samples_.size());
    for (size_t j = 0; j < n; ++j) {
      loss += lambda_ / 2 * theta[j] * theta[j];
      gradient[j] = ((pull[j] - total_residual * mean_[j]) / kUnit + lambda_ * theta[j]) / m;
    }
    gradient[n] = total_residual / m;
    return loss / m;
  }

 private:
  double at_mean(const LinearClassifier& model) const {
    return std::inner_product(mean_.begin(), mean_.end(), model.weights.begin(), 0.0);
  }

  const Samples& samples_;
  double lambda_;
  std::vector<double> mean_;
};

}  // namespace

void Samples::add(const int16_t* vector, bool is_positive) {
  if (values.size() > size_t{3} << 29) {
    throw Error(
        "the training windows pass the limit of 1.5 GiB; use fewer copies, rounds or features");
  }
  values.insert(values.end(), vector, vector + features);
  positive.push_back(is_positive);
}

LinearClassifier fit_logistic(const Samples& samples, double lambda,
                              const LinearClassifier& start) {
  Objective objective(samples, lambda);
  std::vector<double> theta(samples.features + 1);
  if (!start.weights.empty()) objective.parameters(start, theta.data());

  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.m = 12;
  settings.max_iterations = 100;
  settings.epsilon = 1e-7;
  settings.past = 4;
  settings.delta = 1e-3;
  const auto evaluate = [](void* self, const double* x, double* gradient, int, double) {
    return static_cast<Objective*>(self)->evaluate(x, gradient);
  };
  // A line search that stalls on rounding near the optimum leaves the best point in `theta`.
  double loss = NAN;
  const int status = lbfgs(static_cast<int>(theta.size()), theta.data(), &loss, evaluate, nullptr,
                           &objective, &settings);
  if (!std::isfinite(loss)) throw Error("the optimiser failed with status {}", status);
  return objective.classifier(theta.data());
}

}  // namespace tagalong::learn
