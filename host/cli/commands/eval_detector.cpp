#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/cli/chosen_detector.hpp"
#include "host/cli/command.hpp"
#include "host/eval/detector_scores.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/json_text.hpp"
#include "host/io/progress.hpp"
#include "host/io/text.hpp"
#include "host/report/overlay.hpp"
#include "host/report/report.hpp"

namespace tagalong::cli {
namespace {

constexpr size_t kWorstShown = 12;

struct Result {
  const LabelledImage* truth;
  Track found;
  double quality;
};

nlohmann::ordered_json to_json(const DetectorScores& scores) {
  const auto& [boxes, hits, false_alarms] = scores;
  return {{"frames", boxes.frames()},
          {"ata", boxes.ata()},
          {"otp", boxes.otp()},
          {"failure_rate", boxes.failure_rate()},
          {"head_frames", hits.trials},
          {"hit_rate", hits.value()},
          {"empty_frames", false_alarms.trials},
          {"false_alarm_rate", false_alarms.value()}};
}

std::string report_of(const std::string& subject, const DetectorScores& scores,
                      std::vector<Result> results) {
  Report report("Detector on " + subject);
  report.paragraph(
      "Each image is searched whole and on its own. ATA is the mean overlap with the label, a "
      "failure is an overlap under 0.5, and OTP is the mean overlap of the rest.");
  report.table(scores.table());
  Series overlaps{{}, {}, {}, Series::Style::kDots};
  Series confidences = overlaps;
  for (const Result& result : results) {
    confidences.x.push_back(static_cast<double>(confidences.x.size()));
    confidences.y.push_back(result.found.confidence);
    overlaps.y.push_back(result.truth->boxes.empty() ? NAN : result.quality);
  }
  overlaps.x = confidences.x;
  if (scores.boxes.frames() > 0)
    report.plot({"Overlap with the label", "image", "overlap", {overlaps}, false, {{0, 1}}});
  report.plot({"The best window (accepted from 0.5)",
               "image",
               "confidence",
               {confidences},
               false,
               {{0, 1}}});

  report.heading("The worst images");
  report.paragraph("Labels are green and detections orange.");
  std::ranges::stable_sort(results, {}, &Result::quality);
  results.resize(std::min(results.size(), kWorstShown));
  for (const auto& [truth, found, quality] : results) {
    const cv::Mat image = read_grey(truth->file);
    Overlay overlay(view_of(image), 300);
    for (const Box& box : truth->boxes) overlay.box(box, kGreen);
    if (truth->head) overlay.box(Box::around(truth->head->x, truth->head->y, 2, 2), kGreen);
    if (found.found) overlay.box(found.box, kOrange);
    report.picture(overlay.picture(),
                   fmt::format("{}, confidence {:.2f}", truth->file.filename(), found.confidence));
  }
  return report.html();
}

struct EvalDetector {
  fs::path data;
  fs::path labels;
  std::string split;
  ChosenDetector detector;
  bool json = false;
  fs::path report;

  void declare(CLI::App& app) {
    app.add_option("DATA", data, "A folder of images with labels.csv")->required();
    app.add_option("--labels", labels, "Another CSV of boxes, naming files within DATA");
    app.add_option("--split", split, "A value of the split column, or all; by default test if any");
    app.add_flag("--json", json, "Print one JSON object");
    app.add_option("--report", report, "An HTML file with plots and the worst images");
    detector.declare(app);
  }

  std::vector<LabelledImage> select() const {
    std::vector<LabelledImage> images = read_box_labels(data, labels);
    const bool has_test = std::ranges::any_of(images, &LabelledImage::is_test);
    const std::string wanted = lower_case(split);
    std::erase_if(images, [&](const LabelledImage& image) {
      return split.empty() ? has_test && !image.is_test()
                           : wanted != "all" && image.split != wanted;
    });
    if (images.empty()) throw Error("{}: no image is in the split {}", data, split);
    return images;
  }

  void run() {
    check_distinct({report}, {data, labels, data / "labels.csv", detector.model()});
    detector.open();
    const std::vector<LabelledImage> images = select();
    DetectorScores scores;
    std::vector<Result> results;
    Progress progress("eval detector", images.size());
    for (const LabelledImage& truth : images) {
      const Source source({.name = truth.file});

      const Track found = detector.detect(source, source.first());
      results.push_back({&truth, found, scores.add(truth, found)});
      progress.advance("images");
    }
    if (!report.empty()) write_file(report, report_of(data, scores, results));
    fmt::print("{}", json ? json_text(to_json(scores)) : to_text(scores.table()));
  }
};

const Command command("eval detector", "Score the detector on labelled images",
                      define<EvalDetector>);

}  // namespace
}  // namespace tagalong::cli
