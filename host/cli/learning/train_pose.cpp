#include <nlohmann/json.hpp>

#include "host/cli/command.hpp"
#include "host/cli/learning/training_options.hpp"
#include "host/io/files.hpp"
#include "host/io/json_text.hpp"
#include "host/learn/onnx/onnx.hpp"
#include "host/learn/pose/results.hpp"
#include "host/network/pose_model.hpp"

namespace tagalong::cli {
namespace {

Report loss_report(const fs::path& model, const learn::Training& training) {
  Report report("Training " + model.filename().string());
  report.paragraph(training.description());
  report.plot(learn::loss_plot("Loss", training));
  return report;
}

std::string describe_quantisation(const learn::Quantised& quantised, double r2_loss) {
  std::string text = fmt::format(
      "int8 loses at most {:.4f} R2. Its answers are an L1 loss of {:.4f} from the float network's "
      "after calibration",
      r2_loss, quantised.calibrated_gap);
  if (std::isfinite(quantised.fine_tuned_gap)) {
    text += fmt::format(" and {:.4f} after fine-tuning; the closer model was kept",
                        quantised.fine_tuned_gap);
  }
  return text + (r2_loss > learn::kAllowedR2Loss ? ". Try more --fine-tune-steps." : ".");
}

struct TrainPose {
  TrainingOptions options;
  fs::path out = "pose.tgnn";
  fs::path float_out;
  fs::path report_file;

  void declare(CLI::App& app) {
    options.declare(app);
    app.add_option("--out", out, "The int8 model. Beside it, NAME.checkpoint lets training resume");
    app.add_option("--float-out", float_out, "Also write the float network, as NAME.onnx");
    app.add_option("--report", report_file, "Loss plots and scores; by default NAME.report.html");
  }

  void run() {
    if (out.extension() != network::kModelExtension) {
      throw UsageError("--out {}: the name must end in {}; `export` writes other formats", out,
                       network::kModelExtension);
    }
    if (!float_out.empty() && !network::is_onnx_name(float_out)) {
      throw UsageError("--float-out {}: the name must end in .onnx", float_out);
    }
    const fs::path checkpoint = fs::path(out).replace_extension(".checkpoint");
    if (report_file.empty()) report_file = fs::path(out).replace_extension(".report.html");
    if (report_file == "-") throw UsageError("--report needs a file: it is rewritten each epoch");
    check_distinct({out, float_out, checkpoint, report_file},
                   {options.data.table(), options.data.camera.camera});
    // An output that cannot be written is refused now, not after the training.
    for (const fs::path& path : {out, float_out, report_file}) const Output probe(path);

    const learn::Backend backend = options.set_up();
    const auto backgrounds = options.augmentation.load_backgrounds();
    learn::Training training(load_pose_set(options.data, options.augmentation.with_masks()),
                             backgrounds, options.settings, backend);
    training.run(checkpoint, options.restart,
                 [&] { write_file(report_file, loss_report(out, training).html()); });
    if (!float_out.empty()) write_file(float_out, network::onnx_bytes(training.learner().folded()));
    const learn::Quantised quantised = learn::quantise_trained(training, options.fine_tune_steps);
    write_file(out, quantised.model.bytes());
    show(training, quantised);
  }

  void show(const learn::Training& training, const learn::Quantised& quantised) const {
    const PoseSplit& split = training.split();
    const bool validated = !split.validation.empty();
    const PoseTest test = learn::compare_precisions(
        validated ? "validation" : "training (nothing was held out)",
        validated ? split.validation : split.training, training, quantised.model);
    const double r2_loss = learn::largest_r2_loss(test);
    const std::string quantisation = describe_quantisation(quantised, r2_loss);

    Report report = loss_report(out, training);
    report.heading("Float and int8");
    report.paragraph(quantisation);
    add_pose_comparison(report, {test});
    write_file(report_file, report.html());

    if (options.json) {
      nlohmann::ordered_json json = pose_score_json(test);
      json.update({{"held_out", split.held_out}, {"int8_r2_loss", r2_loss}});
      fmt::print("{}", json_text(json));
    } else {
      fmt::print("{}: {} frames\n{}{}\n", test.name, test.records.size(),
                 to_text(pose_score_table(test)), quantisation);
    }
    fmt::print(stderr, "wrote {} and {}\n", out, report_file);
  }
};

const Command command("train pose", "Train Frontnet on a pose data set, ending in an int8 model",
                      define<TrainPose>);

}  // namespace
}  // namespace tagalong::cli
