#include <nlohmann/json.hpp>

#include "host/cli/model_option.hpp"
#include "host/cli/pose_options.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/json_text.hpp"
#include "host/pose/comparison.hpp"
#include "host/pose/prediction.hpp"

namespace tagalong::cli {
namespace {

std::string last_part(const fs::path& path) {
  const fs::path whole = (fs::current_path() / path).lexically_normal();
  return whole.has_filename() ? whole.filename() : whole.parent_path().filename();
}

// The frames of each subject, room or clip.
std::vector<PoseTest> groups_of(const PoseTest& all, const std::string& kind) {
  const auto field = kind == "subject" ? &PoseRecord::subject
                     : kind == "room"  ? &PoseRecord::room
                                       : &PoseRecord::clip;
  std::vector<PoseTest> groups;
  for (const std::string& name : distinct(all.records, field)) {
    PoseTest& group = groups.emplace_back();
    group.name = name;
    for (const PoseRun& run : all.runs) group.runs.push_back({run.model, {}});
    for (size_t i = 0; i < all.records.size(); ++i) {
      if (all.records[i].*field != name) continue;
      group.records.push_back(all.records[i]);
      for (size_t r = 0; r < all.runs.size(); ++r) {
        group.runs[r].predictions.push_back(all.runs[r].predictions[i]);
      }
    }
  }
  if (groups.empty()) throw UsageError("--by {0}: the labels name no {0}", kind);
  return groups;
}

struct EvalPose {
  PoseData data;
  std::vector<fs::path> model_paths;
  std::string by;
  bool json = false;
  fs::path report_path;

  void declare(CLI::App& app) {
    add_pose_data_options(app, data);
    add_pose_selection_options(app, data.selection);
    app.add_option(
           "--model", model_paths,
           std::string(kModelHelp) + "; repeat it to compare. By default the person network")
        ->allow_extra_args(false)
        ->default_str("");
    app.add_option("--by", by, "Also score each of these on its own")
        ->check(CLI::IsMember({"subject", "room", "clip"}));
    app.add_flag("--json", json, "Print one JSON object");
    app.add_option("--report", report_path, "An HTML page of scores and figures");
  }

  // The file's name, or its path where two have one name.
  std::string name_of(const fs::path& model) const {
    if (model.empty()) return "person";
    if (std::ranges::count(model_paths, model) > 1) throw UsageError("{} is named twice", model);
    const std::string name = last_part(model);
    return std::ranges::count(model_paths, name, last_part) > 1 ? model.string() : name;
  }

  void print(const PoseTest& all, const std::vector<PoseTest>& groups) const {
    if (json) {
      nlohmann::ordered_json scores = pose_score_json(all);
      for (const PoseTest& group : groups) scores["by_" + by][group.name] = pose_score_json(group);
      fmt::print("{}", json_text(scores));
      return;
    }
    const auto show = [](const PoseTest& test) {
      fmt::print("{}: {} frames; metres and radians\n{}\n", test.name, test.records.size(),
                 to_text(pose_score_table(test)));
    };
    show(all);
    std::ranges::for_each(groups, show);
  }

  void run() {
    if (model_paths.empty()) model_paths.emplace_back();
    std::vector<network::PoseModel> models;
    std::ranges::transform(model_paths, std::back_inserter(models), open_model);
    PoseTest all{last_part(data.path), data.records(), {}};
    for (const fs::path& model : model_paths) all.runs.push_back({name_of(model), {}});
    const CameraChoice camera = data.camera_choice();
    check_distinct({report_path}, model_paths);
    check_distinct({report_path}, {data.table(), camera.camera});
    check_spares(report_path, all.records);
    std::optional<Output> page;
    if (!report_path.empty()) page.emplace(report_path);

    std::vector<PosePredictions> predictions = predict_poses(models, all.records, camera);
    for (size_t m = 0; m < models.size(); ++m) all.runs[m].predictions = std::move(predictions[m]);
    const std::vector<PoseTest> groups = by.empty() ? std::vector<PoseTest>() : groups_of(all, by);
    print(all, groups);
    if (!page) return;
    Report report("Pose on " + all.name);
    // Two groups make the paper's figure of bars and diamonds. More are too many to draw.
    add_pose_comparison(report, groups.size() == 2 ? groups : std::vector{all});
    for (const PoseTest& test : groups.size() == 2 ? std::vector{all} : groups) {
      add_pose_scores(report, test);
    }
    page->write(report.html());
    page->commit();
  }
};

const Command command("eval pose", "Score pose models on a data set: R2 and MAE for each variable",
                      define<EvalPose>);

}  // namespace
}  // namespace tagalong::cli
