#include "host/pose/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

namespace tagalong {
namespace {

using Style = Series::Style;
using Figure = std::function<double(const PoseScores&)>;

constexpr std::array kUnits{"m", "m", "m", "rad"};
constexpr size_t kSegmentFrames = 100;
constexpr size_t kMaxDots = 4000;
constexpr int kTruthColour = 2;  // green, as in the paper

struct Model {
  std::string name;
  const PosePredictions* first_run;
  std::vector<PoseScores> scores;
  int colour;

  // The mean and the sample standard deviation over the runs.
  std::pair<double, double> summary(const Figure& figure) const {
    std::vector<double> values;
    std::ranges::transform(scores, std::back_inserter(values), figure);
    cv::Scalar mean, deviation;
    cv::meanStdDev(values, mean, deviation);
    const auto runs = static_cast<double>(values.size());
    return {mean[0], deviation[0] * std::sqrt(runs / (runs - 1))};
  }

  std::string cell(const Figure& figure) const {
    const auto [mean, deviation] = summary(figure);
    if (std::isnan(mean)) return "-";
    // Adding zero turns -0 into 0.
    const std::string text = fmt::format("{:.3f}", std::round(mean * 1000) / 1000 + 0.0);
    return scores.size() > 1 ? fmt::format("{} ({:.3f})", text, deviation) : text;
  }
};

std::vector<Model> models_of(const PoseTest& test) {
  std::vector<Model> models;
  for (const PoseRun& run : test.runs) {
    auto model = std::ranges::find(models, run.model, &Model::name);
    if (model == models.end()) {
      const auto index = static_cast<int>(models.size());
      model =
          models.insert(model, {run.model, &run.predictions, {}, index + (index >= kTruthColour)});
    }
    model->scores.push_back(score_poses(test.records, run.predictions));
  }
  return models;
}

PoseScores scores_of_mean_label(const PoseTest& test) {
  return score_poses(test.records, PosePredictions(test.records.size(), mean_label(test.records)));
}

using PerVariable = std::array<double, 4> PoseScores::*;

Figure figure_of(PerVariable scores, size_t variable) {
  return [=](const PoseScores& all) { return (all.*scores)[variable]; };
}

nlohmann::ordered_json to_json(const PoseScores& scores) {
  nlohmann::ordered_json json{{"missed", scores.missed}};
  for (size_t v = 0; v < kPoseVariableNames.size(); ++v) {
    json["r2"][kPoseVariableNames[v]] = scores.r2[v];
    json["mae"][kPoseVariableNames[v]] = scores.mae[v];
  }
  json["position_error_m"] = scores.position_error;
  return json;
}

Plot bar_figure(const std::vector<PoseTest>& tests, PerVariable scores, std::string title,
                std::string y_label) {
  Plot plot{std::move(title), "", std::move(y_label)};
  plot.categories.assign(kPoseVariableNames.begin(), kPoseVariableNames.end());
  double lowest = 0;
  for (size_t t = 0; t < std::min<size_t>(tests.size(), 2); ++t) {
    for (const Model& model : models_of(tests[t])) {
      Series series{tests.size() > 1 ? model.name + ", " + tests[t].name : model.name,
                    {},
                    {},
                    t == 0 ? Style::kBars : Style::kDiamonds,
                    model.colour};
      for (size_t v = 0; v < plot.categories.size(); ++v) {
        series.x.push_back(static_cast<double>(v));
        series.y.push_back(model.summary(figure_of(scores, v)).first);
        lowest = std::min(lowest, series.y.back());
      }
      plot.series.push_back(std::move(series));
    }
  }
  if (scores != &PoseScores::r2) return plot;
  // R2 has no lower bound, and one bad score would flatten the rest.
  plot.y_range = {std::max(lowest * 1.1, -1.0), 1};
  if (lowest < -1) plot.y_label += ", cut off at -1";
  return plot;
}

// A model's answers for the frames given, with phi on the same turn as the truth.
std::vector<double> answers(const PoseTest& test, const Model& model,
                            const std::vector<size_t>& frames, size_t variable) {
  std::vector<double> values;
  for (const size_t i : frames) {
    const std::optional<PoseLabel>& answer = (*model.first_run)[i];
    const double truth = test.records[i].label[variable];
    const double error = answer ? (*answer)[variable] - truth : NAN;
    values.push_back(truth + (variable == kPosePhi ? wrapped_angle(error) : error));
  }
  return values;
}

std::vector<double> truths(const PoseTest& test, const std::vector<size_t>& frames,
                           size_t variable) {
  std::vector<double> values;
  values.reserve(frames.size());
  for (const size_t i : frames) values.push_back(test.records[i].label[variable]);
  return values;
}

Plot scatter_figure(const PoseTest& test, const std::vector<Model>& models, size_t variable) {
  std::vector<size_t> frames(std::min(test.records.size(), kMaxDots));
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = i * test.records.size() / frames.size();
  const char* name = kPoseVariableNames[variable];
  Plot plot{fmt::format("{} on {} frames", name, frames.size()),
            fmt::format("true {} ({})", name, kUnits[variable]),
            fmt::format("predicted {} ({})", name, kUnits[variable])};
  const std::vector<double> truth = truths(test, frames, variable);
  for (const Model& model : models) {
    plot.series.push_back(
        {model.name, truth, answers(test, model, frames, variable), Style::kDots, model.colour});
  }
  const auto [low, high] = std::ranges::minmax(truth);
  plot.series.push_back({"truth", {low, high}, {low, high}, Style::kLine, kTruthColour});
  return plot;
}

// Consecutive rows from the start of the longest clip.
std::vector<size_t> segment_of(const std::vector<PoseRecord>& records) {
  size_t best_start = 0, best_length = 0;
  for (size_t start = 0, end = 0; start < records.size(); start = end) {
    while (end < records.size() && records[end].clip == records[start].clip &&
           records[end].subject == records[start].subject) {
      ++end;
    }
    if (end - start > best_length) best_start = start, best_length = end - start;
  }
  std::vector<size_t> frames(std::min(best_length, kSegmentFrames));
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = best_start + i;
  return frames;
}

Plot time_figure(const PoseTest& test, const std::vector<Model>& models, size_t variable) {
  const std::vector<size_t> frames = segment_of(test.records);
  const PoseRecord& first = test.records[frames.front()];
  const bool timed =
      std::ranges::all_of(frames, [&](size_t i) { return test.records[i].time.has_value(); });
  std::vector<double> times;
  times.reserve(frames.size());
  for (const size_t i : frames) {
    times.push_back(timed ? *test.records[i].time - *first.time
                          : static_cast<double>(i - frames[0]));
  }
  const char* name = kPoseVariableNames[variable];
  Plot plot{fmt::format("{} through {}", name, first.clip.empty() ? "a segment" : first.clip),
            timed ? "time (s)" : "row", fmt::format("{} ({})", name, kUnits[variable])};
  plot.series.push_back(
      {"truth", times, truths(test, frames, variable), Style::kMarkedLine, kTruthColour});
  for (const Model& model : models) {
    plot.series.push_back({model.name, times, answers(test, model, frames, variable),
                           model.colour % 2 == 0 ? Style::kDashed : Style::kLine, model.colour});
  }
  return plot;
}

}  // namespace

Table pose_score_table(const PoseTest& test) {
  std::vector<Model> models = models_of(test);
  models.push_back({"always the mean label", nullptr, {scores_of_mean_label(test)}, 0});
  Table table{{"model"}};
  for (const Model& model : models) table.push_back({model.name});
  const auto add_column = [&](std::string heading, const Figure& figure) {
    table[0].push_back(std::move(heading));
    for (size_t i = 0; i < models.size(); ++i) table[i + 1].push_back(models[i].cell(figure));
  };
  for (const auto& [heading, scores] :
       {std::pair("R2", &PoseScores::r2), {"MAE", &PoseScores::mae}}) {
    for (size_t v = 0; v < kPoseVariableNames.size(); ++v) {
      add_column(fmt::format("{} {}", heading, kPoseVariableNames[v]), figure_of(scores, v));
    }
  }
  add_column("position error", &PoseScores::position_error);
  if (std::ranges::any_of(models, [](const Model& model) { return model.scores[0].missed > 0; })) {
    add_column("share missed", [](const PoseScores& all) { return 1.0 * all.missed / all.frames; });
  }
  return table;
}

nlohmann::ordered_json pose_score_json(const PoseTest& test) {
  nlohmann::ordered_json json{{"frames", test.records.size()}};
  for (const PoseRun& run : test.runs) {
    nlohmann::ordered_json entry{{"model", run.model}};
    entry.update(to_json(score_poses(test.records, run.predictions)));
    json["models"].push_back(entry);
  }
  json["mean_label"] = to_json(scores_of_mean_label(test));
  return json;
}

void add_pose_scores(Report& report, const PoseTest& test) {
  report.heading(fmt::format("{}: {} frames", test.name, test.records.size()));
  report.table(pose_score_table(test));
}

void add_pose_comparison(Report& report, const std::vector<PoseTest>& tests) {
  report.paragraph(
      "R2 is 1 for a perfect model and 0 for one that always answers the mean label. MAE is the "
      "mean absolute error, and position error the mean distance, in metres and radians.");
  report.plot(bar_figure(tests, &PoseScores::r2, "R2 (higher is better)", "R2"));
  report.plot(bar_figure(tests, &PoseScores::mae, "MAE (lower is better)", "m, or rad for phi"));
  for (const PoseTest& test : tests) {
    const std::vector<Model> models = models_of(test);
    add_pose_scores(report, test);
    if (models.size() < test.runs.size()) {
      report.paragraph(
          "Scores are means over the seeds, with the standard deviation in brackets. The figures "
          "below show the first seed.");
    }
    for (size_t v = 0; v < kPoseVariableNames.size(); ++v) {
      report.plot(scatter_figure(test, models, v));
      report.plot(time_figure(test, models, v));
      report.paragraph("");  // a row for each variable
    }
  }
}

}  // namespace tagalong
