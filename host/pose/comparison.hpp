#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "host/pose/scores.hpp"
#include "host/report/report.hpp"

namespace tagalong {

// What a model answered. Runs under one name are repeats with other seeds: scores are their mean
// and standard deviation, and the scatter and time-series figures show the first.
struct PoseRun {
  std::string model;
  PosePredictions predictions;
};

// Models on one set of frames.
struct PoseTest {
  std::string name;
  std::vector<PoseRecord> records;
  std::vector<PoseRun> runs;
};

// A row for each model, and one for always answering the mean label.
Table pose_score_table(const PoseTest& test);

// {"frames", "models": [{"model", "missed", "r2": {"x"...}, "mae": {...}, "position_error_m"}]},
// with an entry for each run, and the same scores under "mean_label".
nlohmann::ordered_json pose_score_json(const PoseTest& test);

// A heading and the table.
void add_pose_scores(Report& report, const PoseTest& test);

// The paper's figures: R2 and MAE on the first test as bars and on the second as diamonds; then,
// for each test, its scores and each variable's scatter and time series.
void add_pose_comparison(Report& report, const std::vector<PoseTest>& tests);

}  // namespace tagalong
