#include "host/eval/tracking_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/report/overlay.hpp"

namespace tagalong {
namespace {

constexpr size_t kWorstShown = 4;

std::string figure(double value) { return std::isnan(value) ? "-" : fmt::format("{:.3f}", value); }

// Each name at its highest frame rate.
std::vector<const Contender*> leaders(const std::vector<Contender>& contenders) {
  std::vector<const Contender*> first;
  for (const Contender& contender : contenders) {
    if (first.empty() || first.back()->name != contender.name) first.push_back(&contender);
  }
  return first;
}

void add_curves(Report& report, const TrackingResults& results) {
  Plot success{.title = "Success",
               .x_label = "overlap threshold",
               .y_label = "share of frames",
               .y_range = {{0, 1}}};
  Plot precision{.title = "Precision",
                 .x_label = "centre error threshold, px",
                 .y_label = "share of frames",
                 .y_range = {{0, 1}}};
  Plot by_rate{
      .title = "Accuracy against frame rate", .x_label = "frames/s", .y_label = "success AUC"};
  for (const Contender* leader : leaders(results.contenders)) {
    const TrackingScores mean = mean_of(leader->scores);
    std::vector<double> levels(mean.success.size());
    std::iota(levels.begin(), levels.end(), 0);
    precision.series.push_back(
        {fmt::format("{} ({:.3f} at {} px)", leader->name, mean.precision, kPrecisionPixels),
         levels,
         {mean.nearness.begin(), mean.nearness.end()}});
    for (double& level : levels) level /= static_cast<double>(levels.size() - 1);
    success.series.push_back({fmt::format("{} (AUC {:.3f})", leader->name, mean.auc),
                              levels,
                              {mean.success.begin(), mean.success.end()}});
    Series& rates =
        by_rate.series.emplace_back(Series{leader->name, {}, {}, Series::Style::kMarkedLine});
    for (const Contender& contender : results.contenders) {
      if (contender.name != leader->name) continue;
      rates.x.push_back(results.fps / static_cast<double>(contender.step));
      rates.y.push_back(mean_of(contender.scores).auc);
    }
  }
  report.plot(success);
  report.plot(precision);
  by_rate.log_x = true;
  if (by_rate.series.size() < results.contenders.size()) report.plot(by_rate);
}

Table per_sequence(const TrackingResults& results) {
  Table table{{"sequence", "frames"}};
  for (const Sequence& sequence : results.sequences)
    table.push_back({sequence.name, fmt::to_string(sequence.truth.size())});
  for (const Contender* leader : leaders(results.contenders)) {
    table[0].insert(table[0].end(), {leader->name + " AUC", "wrong"});
    for (size_t i = 0; i < leader->scores.size(); ++i) {
      table[i + 1].insert(table[i + 1].end(),
                          {figure(leader->scores[i].auc), figure(leader->scores[i].wrong)});
    }
  }
  return table;
}

// Early in the longest run of failed frames, where the cause still shows; else the worst frame.
size_t telling_frame(const Sequence& sequence, const Boxes& found, size_t step) {
  size_t worst = 0, run = 0, longest = 0, into_longest = 0;
  float least = 2;
  for (size_t i = 1; i < found.size(); ++i) {
    const auto& truth = sequence.truth[i * step];
    if (!truth) continue;
    const float shared = found[i] ? overlap(*truth, *found[i]) : 0;
    if (shared < least) std::tie(least, worst) = std::pair(shared, i);
    run = shared < kWrongOverlap ? run + 1 : 0;
    if (run > longest) std::tie(longest, into_longest) = std::pair(run, i + 1 - run);
  }
  return longest > 0 ? into_longest : worst;
}

void add_failures(Report& report, const std::vector<Sequence>& sequences,
                  const Contender& contender) {
  std::vector<size_t> order(sequences.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t i) { return std::isnan(contender.scores[i].auc); });
  std::ranges::stable_sort(order, {}, [&](size_t i) { return contender.scores[i].auc; });
  order.resize(std::min(order.size(), kWorstShown));
  report.heading("Worst sequences of " + contender.name);
  for (const size_t i : order) {
    const size_t seen = telling_frame(sequences[i], contender.boxes[i], contender.step);
    const size_t frame = seen * contender.step;
    Source source = sequences[i].open();
    std::optional<Capture> capture;
    for (size_t read = 0; read <= frame; ++read) capture = source.next();
    if (!capture) continue;
    Overlay overlay(capture->frame.image, 312);
    const std::optional<Box>& box = contender.boxes[i][seen];
    if (sequences[i].truth[frame]) overlay.box(*sequences[i].truth[frame], kGreen);
    if (box) overlay.box(*box, kOrange);
    report.picture(overlay.picture(),
                   fmt::format("{}, AUC {:.2f}. Frame {}{}", sequences[i].name,
                               contender.scores[i].auc, frame + 1, box ? "" : ": reported lost"));
  }
}

}  // namespace

nlohmann::ordered_json to_json(const TrackingScores& scores) {
  return {{"auc", scores.auc},
          {"precision", scores.precision},
          {"otp", scores.otp},
          {"ata", scores.auc},
          {"failure_rate", scores.failure_rate},
          {"wrong", scores.wrong},
          {"ms_per_frame", scores.milliseconds}};
}

Table TrackingResults::summary() const {
  Table table{{"tracker", "frames/s", "AUC = ATA", "precision", "OTP", "failures", "wrong box",
               "ms/frame"}};
  for (const Contender& contender : contenders) {
    const TrackingScores mean = mean_of(contender.scores);
    table.push_back({contender.name,
                     fmt::format("{:.3g}", fps / static_cast<double>(contender.step)),
                     figure(mean.auc), figure(mean.precision), figure(mean.otp),
                     figure(mean.failure_rate), figure(mean.wrong), figure(mean.milliseconds)});
  }
  return table;
}

nlohmann::ordered_json TrackingResults::json() const {
  nlohmann::ordered_json all;
  for (const Contender& contender : contenders) {
    const auto mean = to_json(mean_of(contender.scores));
    auto& entry = all[contender.name];
    if (entry.is_null()) {
      entry = mean;
      for (size_t i = 0; i < sequences.size(); ++i)
        entry["sequences"][sequences[i].name] = to_json(contender.scores[i]);
    }
    entry["frame_rates"].push_back(
        {{"fps", fps / static_cast<double>(contender.step)}, {"auc", mean["auc"]}});
  }
  return all;
}

Report TrackingResults::report(std::string_view subject) const {
  Report page(fmt::format("Tracking on {}", subject));
  page.paragraph(
      fmt::format("One pass from the first true box, averaged over {} sequences. AUC is the mean "
                  "overlap; a reported loss counts as none. "
                  "A failure is an overlap under 0.5, and OTP is the mean overlap of the rest. A "
                  "wrong box is one reported with an overlap under {}. "
                  "Frame rates take the footage to be {:g} frames/s.",
                  sequences.size(), kWrongOverlap, fps));
  add_curves(page, *this);
  page.table(summary());
  page.heading("Each sequence");
  page.table(per_sequence(*this));
  for (const Contender* leader : leaders(contenders)) add_failures(page, sequences, *leader);
  page.paragraph("True boxes are green, and the tracker's orange.");
  return page;
}

}  // namespace tagalong
