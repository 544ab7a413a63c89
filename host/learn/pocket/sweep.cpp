#include "host/learn/pocket/sweep.hpp"

#include <algorithm>

#include "host/io/progress.hpp"
#include "host/learn/pocket/validation.hpp"

namespace tagalong::learn {
namespace {

constexpr std::array kLambdas{30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03};
constexpr int kMostBins = 9;
constexpr size_t kFinalists = 3;

struct Point {
  double lambda;
  int bins;
  OverlapScores scores;
};

struct Curve {
  size_t configuration;
  std::vector<Point> points;

  const Point& best() const {
    return *std::ranges::max_element(points, {},
                                     [](const Point& point) { return point.scores.ata(); });
  }
};

class Sweeper {
 public:
  Sweeper(const PocketData& data, const PocketRecipe& base)
      : base_(base),
        training_(part_of(data, Side::kTraining)),
        progress_("sweep", kBlockConfigurations.size() * kLambdas.size() + kFinalists * kMostBins) {
    held_out_.own = part_of(data, Side::kValidation).own;
  }

  // Negatives are mined once, so that every lambda is fitted to the same windows.
  Curve over_lambda(size_t configuration) {
    Curve curve{configuration, {}};
    const auto trainer = trained(configuration, kMostBins, 1);
    for (const double lambda : kLambdas) {
      trainer->fit_scan(lambda);
      curve.points.push_back({lambda, kMostBins, score(*trainer)});
    }
    return curve;
  }

  Curve over_bins(size_t configuration, double lambda) {
    Curve curve{configuration, {}};
    for (int bins = 1; bins <= kMostBins; ++bins) {
      curve.points.push_back({lambda, bins, score(*trained(configuration, bins, lambda))});
    }
    return curve;
  }

 private:
  std::unique_ptr<PocketTrainer> trained(size_t configuration, int bins, double lambda) const {
    PocketRecipe recipe = base_;
    recipe.layout.block = kBlockConfigurations[configuration].block;
    recipe.layout.block_stride = kBlockConfigurations[configuration].stride;
    recipe.layout.bins = bins;
    recipe.lambda = lambda;
    recipe.hidden_units = 0;
    auto trainer = std::make_unique<PocketTrainer>(recipe, training_);
    trainer->train();
    return trainer;
  }

  OverlapScores score(const PocketTrainer& trainer) {
    progress_.advance();
    return validate(trainer.model(), {}, held_out_, -INFINITY).own.boxes;
  }

  PocketRecipe base_;
  PocketPart training_;
  PocketPart held_out_;
  Progress progress_;
};

void add_plots(Report& report, const std::vector<Curve>& curves, bool by_lambda) {
  const std::array<std::pair<const char*, double (OverlapScores::*)() const>, 3> measures{
      {{"OTP", &OverlapScores::otp},
       {"ATA", &OverlapScores::ata},
       {"Failure rate", &OverlapScores::failure_rate}}};
  for (const auto& [name, measure] : measures) {
    Plot plot{.title = name,
              .x_label = by_lambda ? "lambda" : "bins",
              .y_label = name,
              .log_x = by_lambda};
    for (const Curve& curve : curves) {
      const auto [letter, block, stride] = kBlockConfigurations[curve.configuration];
      Series series{
          fmt::format("{0}: {1}x{1} cells a block, overlap {2}/{1}", letter, block, block - stride),
          {},
          {},
          Series::Style::kMarkedLine,
          static_cast<int>(curve.configuration)};
      for (const Point& point : curve.points) {
        series.x.push_back(by_lambda ? point.lambda : point.bins);
        series.y.push_back((point.scores.*measure)());
      }
      plot.series.push_back(series);
    }
    report.plot(plot);
  }
}

void add_rows(Table& table, const std::vector<Curve>& curves) {
  for (const Curve& curve : curves) {
    for (const auto& [lambda, bins, scores] : curve.points) {
      table.push_back({std::string(1, kBlockConfigurations[curve.configuration].name),
                       fmt::to_string(bins), fmt::to_string(lambda),
                       fmt::format("{:.3f}", scores.otp()), fmt::format("{:.3f}", scores.ata()),
                       fmt::format("{:.3f}", scores.failure_rate())});
    }
  }
}

}  // namespace

Sweep run_sweep(const PocketData& data, const PocketRecipe& base) {
  Sweeper sweeper(data, base);
  std::vector<Curve> by_lambda;
  by_lambda.reserve(kBlockConfigurations.size());
  for (size_t i = 0; i < kBlockConfigurations.size(); ++i)
    by_lambda.push_back(sweeper.over_lambda(i));

  std::vector<Curve> by_bins = by_lambda;
  std::ranges::stable_sort(by_bins, std::greater(),
                           [](const Curve& curve) { return curve.best().scores.ata(); });
  by_bins.resize(kFinalists);
  for (Curve& curve : by_bins) curve = sweeper.over_bins(curve.configuration, curve.best().lambda);

  Sweep sweep{{{"configuration", "bins", "lambda", "OTP", "ATA", "failures"}},
              Report("Pocket Tracker: HOG sweep")};
  add_rows(sweep.table, by_lambda);
  add_rows(sweep.table, by_bins);
  sweep.report.paragraph(fmt::format(
      "Each point is one detector, scored on {} held-out frames of the training split. Every frame "
      "is "
      "searched whole, at one scale and with no threshold. A failure is an overlap under 0.5.",
      by_lambda[0].points[0].scores.frames()));
  sweep.report.heading("Block layout and regularisation, at 9 bins");
  add_plots(sweep.report, by_lambda, true);
  sweep.report.heading("Bins, for the best three layouts at their best lambda");
  add_plots(sweep.report, by_bins, false);
  sweep.report.table(sweep.table);
  return sweep;
}

}  // namespace tagalong::learn
