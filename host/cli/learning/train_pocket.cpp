#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/io/files.hpp"
#include "host/io/parallel_reading.hpp"
#include "host/learn/pocket/outline.hpp"
#include "host/learn/pocket/sweep.hpp"
#include "host/learn/pocket/validation.hpp"

namespace tagalong::cli {
namespace {

using learn::Side;

struct TrainPocket {
  fs::path data;
  fs::path labels;
  fs::path people;
  std::vector<fs::path> backgrounds;
  fs::path out;
  fs::path sweep_report;
  learn::PocketRecipe recipe;
  std::optional<float> threshold;
  CLI::App* app = nullptr;

  void declare(CLI::App& command) {
    app = &command;
    app->add_option("DATA", data, "A folder of images with labels.csv")->required();
    app->add_option("--labels", labels, "Another CSV of boxes, naming files within DATA");
    app->add_option("--people", people, "A folder of photos of other people, with people.csv");
    app->add_option("--backgrounds", backgrounds,
                    "Folders of photos with nobody: negatives, and swapped in behind people");
    auto* result = app->add_option_group("Result")->require_option(1);
    result->add_option("--out", out, "The model file to write");
    result->add_option("--sweep", sweep_report,
                       "Instead, repeat the paper's sweep into this HTML file");
    declare_layout();
    app->add_option("--box-height", recipe.box_height,
                    "Metres that a labelled box covers, for range")
        ->check(between(0.05, 3));
    app->add_option("--hidden-units", recipe.hidden_units,
                    "Of the second stage; 0 for the paper's detector alone")
        ->check(between(0, PocketModel::kMaxHiddenUnits));
    app->add_option("--lambda", recipe.lambda, "Regularisation")->check(between(1e-4, 1e5));
    app->add_option("--copies", recipe.copies, "Varied copies of each person; 2 in a sweep")
        ->check(between(1, 100));
    app->add_option("--rounds", recipe.rounds, "Rounds of hard-negative mining; 2 in a sweep")
        ->check(between(0, 50));
    app->add_option("--threshold", threshold, "Log-odds to accept; by default chosen on validation")
        ->check(between(-100, 100));
    app->add_option("--seed", recipe.seed, "The same seed gives the same model");
  }

  void declare_layout() {
    HogLayout& layout = recipe.layout;
    app->add_option("--window-width", layout.window_width, "Pixels");
    app->add_option("--window-height", layout.window_height, "Pixels");
    app->add_option("--cell", layout.cell, "Pixels on a cell's side");
    app->add_option("--bins", layout.bins, "Orientations");
    auto* block = app->add_option("--block", layout.block, "Cells on a block's side");
    auto* stride = app->add_option("--block-stride", layout.block_stride, "Cells between blocks");
    app->add_option_function<std::string>(
           "--configuration",
           [&layout](const std::string& name) {
             const auto& chosen = learn::kBlockConfigurations.at(name[0] - 'A');
             layout.block = chosen.block;
             layout.block_stride = chosen.stride;
           },
           "The paper's block layouts")
        ->transform(CLI::IsMember({"A", "B", "C", "D", "E", "F"}, CLI::ignore_case))
        ->excludes(block, stride);
    app->add_option("--noise-floor", layout.noise_floor,
                    "Gradient, in grey levels, that gets half weight");
  }

  learn::PocketData load() const {
    learn::PocketData loaded;
    size_t with_people = 0;
    for (const LabelledImage& image : read_box_labels(data, labels)) {
      if (image.is_test()) continue;
      loaded.own.push_back(learn::load_example(image, recipe.layout));
      with_people += image.empty() ? 0 : 1;
    }
    if (with_people < 10) {
      throw Error("{}: {} images outside the test split have a box; training needs 10", data,
                  with_people);
    }
    if (!people.empty()) loaded.strangers = learn::load_people(people, recipe.layout);
    if (backgrounds.empty()) return loaded;
    loaded.backgrounds.emplace(backgrounds, cv::Size(160, 128));
    read_in_parallel("outlines", loaded.own.size(), [&loaded](size_t i) {
      learn::Example& example = loaded.own[i];
      if (example.mask.empty() && example.people.size() == 1)
        example.mask = learn::guess_outline(example.image, example.people[0]);
    });
    return loaded;
  }

  void run() {
    if (const Status status = recipe.layout.check(); !status.ok())
      throw UsageError("{}", status.reason());
    if (recipe.hidden_units % kernels::kDotUnits != 0)
      throw UsageError("--hidden-units must be even");
    check_distinct({out, sweep_report}, {data, labels, data / "labels.csv"});
    Output output(out.empty() ? sweep_report : out);
    const learn::PocketData loaded = load();
    cv::setNumThreads(1);  // on pictures this small, more threads only spin
    output.write(out.empty() ? sweep(loaded) : train(loaded));
    output.commit();
  }

  std::string sweep(const learn::PocketData& loaded) {
    if (app->count("--copies") == 0) recipe.copies = 2;
    if (app->count("--rounds") == 0) recipe.rounds = 2;
    const learn::Sweep result = learn::run_sweep(loaded, recipe);
    fmt::print("{}", to_text(result.table));
    return result.report.html();
  }

  // The validation part sets the threshold, and then joins the training.
  std::string train(const learn::PocketData& loaded) const {
    Progress progress("training", 2 * recipe.fits());
    learn::PocketTrainer trial(recipe, part_of(loaded, Side::kTraining));
    trial.train(&progress);
    const learn::Validation held_out =
        validate(trial.model(), {}, part_of(loaded, Side::kValidation), threshold);
    learn::PocketTrainer final(recipe, part_of(loaded, Side::kBoth));
    final.train(&progress);

    Table table = held_out.own.table();
    table[0][0] = "validation";
    if (const Share& found = held_out.strangers_found; found.trials > 0) {
      table.push_back(
          {"strangers found", fmt::to_string(found.trials), fmt::format("{:.3f}", found.value())});
    }
    fmt::print("{}threshold {:.1f}\n", to_text(table), held_out.threshold);
    return final.model(held_out.threshold).bytes();
  }
};

const Command command("train pocket", "Train the Pocket Tracker's detector from boxes",
                      define<TrainPocket>);

}  // namespace
}  // namespace tagalong::cli
