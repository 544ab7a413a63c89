#include <nlohmann/json.hpp>

#include "host/cli/command.hpp"
#include "host/cli/learning/training_options.hpp"
#include "host/io/files.hpp"
#include "host/io/json_text.hpp"
#include "host/learn/pose/experiment_sets.hpp"
#include "host/learn/pose/results.hpp"

namespace tagalong::cli {
namespace {

// The paper's figures have the new room as bars and the training room as diamonds.
struct Findings {
  explicit Findings(const learn::ExperimentSets& sets)
      : frames{&sets.new_rooms, &sets.new_people},
        floats{{"new room", records_of(sets.new_rooms), {}},
               {"training room", records_of(sets.new_people), {}}},
        integers(floats) {}

  void add(const std::string& model, const learn::Training& training,
           const network::ModelFile& quantised) {
    for (size_t i = 0; i < frames.size(); ++i) {
      const PoseTest both = learn::compare_precisions(model, *frames[i], training, quantised);
      floats[i].runs.push_back({model, both.runs[0].predictions});
      integers[i].runs.push_back({model, both.runs[1].predictions});
      r2_loss = std::max(r2_loss, learn::largest_r2_loss(both));
    }
    runs.emplace_back(
        fmt::format("{}: {}", model, training.description()),
        learn::loss_plot(fmt::format("{}, seed {}", model, training.settings().seed), training));
  }

  std::string int8_summary() const {
    return fmt::format("In int8, no network loses more than {:.4f} R2 on any variable.", r2_loss);
  }

  std::string html(const learn::ExperimentSets& sets) const {
    Report report("Background randomization");
    report.paragraph(fmt::format(
        "Aug keeps each frame's background and BgAug swaps it; otherwise the two runs of a seed "
        "are alike. Training and validation: {}. Tests: {}, and {}.",
        learn::describe_frames(sets.training), learn::describe_frames(sets.new_rooms),
        learn::describe_frames(sets.new_people)));
    report.paragraph("Scores are those of the float networks. " + int8_summary());
    add_pose_comparison(report, floats);
    report.heading("Training");
    for (const auto& [description, losses] : runs) report.paragraph(description);
    for (const auto& [description, losses] : runs) report.plot(losses);
    return report.html();
  }

  std::string json() const {
    nlohmann::ordered_json all{{"int8_r2_loss", r2_loss}};
    for (const auto& [i, key] : {std::pair(0, "new_room"), {1, "training_room"}}) {
      all[key] = {{"float", pose_score_json(floats[i])}, {"int8", pose_score_json(integers[i])}};
    }
    return json_text(all);
  }

  std::string text() const {
    std::string lines;
    for (size_t i = 0; i < frames.size(); ++i) {
      lines += fmt::format("{}: {}\n{}\n", floats[i].name, learn::describe_frames(*frames[i]),
                           to_text(pose_score_table(floats[i])));
    }
    return lines + int8_summary() + "\n";
  }

  std::array<const PoseSet*, 2> frames;
  std::vector<PoseTest> floats;
  std::vector<PoseTest> integers;
  double r2_loss = 0;
  std::vector<std::pair<std::string, Plot>> runs;
};

struct BackgroundExperiment {
  TrainingOptions options;
  PoseSelection test;
  int seeds = 3;
  fs::path out = "experiment";

  void declare(CLI::App& app) {
    options.declare(app);
    app.get_option("--backgrounds")->required();
    add_pose_selection_options(app, test, "test-");
    app.get_option("--test-subjects")
        ->description("People never trained on; by default every third in the training room");
    app.get_option("--test-rooms")
        ->description("Rooms never trained on; by default all but the one with most frames");
    app.add_option("--seeds", seeds, "Repeats of each training, counting up from --seed")
        ->check(between(1, 100));
    app.add_option("--out", out, "A folder for the report, scores, models and checkpoints");
  }

  void run() {
    const learn::Backend backend = options.set_up();
    const learn::ExperimentSets sets =
        learn::divide_for_experiment(load_pose_set(options.data, WithMasks::kYes), test);
    const auto backgrounds = options.augmentation.load_backgrounds();
    std::error_code failure;
    fs::create_directories(out, failure);
    if (failure) throw Error("{}: cannot make the folder: {}", out, failure.message());

    Findings findings(sets);
    learn::TrainingSettings settings = options.settings;
    for (int repeat = 0; repeat < seeds; ++repeat, ++settings.seed) {
      for (const bool swapping : {false, true}) {
        const std::string model = swapping ? "BgAug" : "Aug";
        fs::path file = out / fmt::format("{}-{}.checkpoint", model, settings.seed);
        fmt::print(stderr, "run {} of {}, {}: ", findings.runs.size() + 1, 2 * seeds, model);
        learn::Training training(sets.training, swapping ? backgrounds : nullptr, settings,
                                 backend);
        training.run(file, options.restart);
        const learn::Quantised quantised =
            learn::quantise_trained(training, options.fine_tune_steps);
        write_file(file.replace_extension(network::kModelExtension), quantised.model.bytes());
        findings.add(model, training, quantised.model);
      }
    }
    write_file(out / "scores.json", findings.json());
    write_file(out / "report.html", findings.html(sets));
    fmt::print("{}", options.json ? findings.json() : findings.text());
    fmt::print(stderr, "wrote {}\n", out / "report.html");
  }
};

const Command command("experiment backgrounds",
                      "Train with and without background swapping; test in two rooms",
                      define<BackgroundExperiment>);

}  // namespace
}  // namespace tagalong::cli
