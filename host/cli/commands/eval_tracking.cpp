#include <algorithm>

#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/cli/tracker_options.hpp"
#include "host/eval/tracking_report.hpp"
#include "host/io/files.hpp"
#include "host/io/json_text.hpp"

namespace tagalong::cli {
namespace {

// From 30 frames/s these reach down past the paper's 3.5 for KCF to its 0.3 for Struck.
constexpr std::array<size_t, 7> kRateSteps{1, 2, 3, 5, 9, 30, 100};

struct EvalTracking {
  fs::path data;
  std::vector<std::string> trackers;
  std::vector<fs::path> result_folders;
  int results_origin = 0;
  TrackerSettings settings;
  size_t step = 1;
  bool frame_rates = false;
  double fps = 30;
  std::vector<int> shrink;
  bool json = false;
  fs::path report;
  fs::path out;

  void declare(CLI::App& app) {
    app.add_option("DATA", data,
                   "A sequence or a folder of them: OTB, VOT, UAV123, GOT-10k or LaSOT")
        ->required();
    app.add_option("--tracker", trackers,
                   "One or more; by default person,kcf,struck unless --results is given")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->default_str("")
        ->transform(CLI::IsMember(kTrackerNames, CLI::ignore_case));
    app.add_option("--results", result_folders,
                   "A folder of another tracker's NAME.txt files; repeatable")
        ->allow_extra_args(false)
        ->default_str("");
    app.add_option("--results-origin", results_origin,
                   "What they call the top-left pixel: 1 from MATLAB")
        ->check(between(0, 1));
    auto* every =
        app.add_option("--step", step, "Keep one frame in so many")->check(between(1, 10000));
    app.add_flag("--frame-rates", frame_rates,
                 "Repeat at lower frame rates, and plot accuracy against them")
        ->excludes(every);
    app.add_option("--fps", fps, "The footage's frame rate, for labels")
        ->check(between(0.01, 1000));
    app.add_option("--shrink", shrink, "WxH that frames are shrunk to fit, such as 128x96")
        ->delimiter('x')
        ->expected(2)
        ->default_str("")
        ->check(between(32, kMaxFrameSide));
    app.add_flag("--json", json, "Print one JSON object, keyed by tracker");
    app.add_option("--report", report, "An HTML file with plots, tables and the worst failures");
    app.add_option("--out", out, "A folder for the boxes, as TRACKER/NAME.txt")->excludes(every);
    add_tracker_settings(app, settings);
  }

  std::vector<Contender> own_contenders() const {
    std::vector<Contender> contenders;
    const bool defaults = trackers.empty() && result_folders.empty();
    for (const std::string& name :
         defaults ? std::vector<std::string>{"person", "kcf", "struck"} : trackers) {
      if (std::ranges::count(contenders, name, &Contender::name) > 0) continue;
      for (const size_t each :
           frame_rates ? std::span<const size_t>(kRateSteps) : std::span(&step, 1)) {
        contenders.push_back({name, std::make_shared<ChosenTracker>(name, settings), each});
      }
    }
    return contenders;
  }

  void write_boxes(const TrackingResults& results) const {
    for (const Contender& contender : results.contenders) {
      if (contender.step != 1) continue;
      fs::create_directories(out / contender.name);
      for (size_t i = 0; i < results.sequences.size(); ++i) {
        Output file(out / contender.name / (results.sequences[i].name + ".txt"));
        for (const std::optional<Box>& box : contender.boxes[i]) file.write(box_line(box));
        file.commit();
      }
    }
  }

  void run() const {
    TrackingResults results{find_sequences(data), own_contenders(), fps};
    std::optional<Output> page;
    if (!report.empty()) page.emplace(report);
    std::vector<Contender> others;
    others.reserve(result_folders.size());
    for (const fs::path& folder : result_folders)
      others.push_back(read_results(results.sequences, folder, results_origin));
    const Playback playback{shrink.empty() ? cv::Size() : cv::Size(shrink[0], shrink[1])};
    if (!results.contenders.empty()) run_trackers(results.sequences, playback, results.contenders);
    if (!out.empty()) write_boxes(results);
    for (Contender& other : others) {
      while (std::ranges::count(results.contenders, other.name, &Contender::name) > 0)
        other.name += '\'';
      results.contenders.push_back(std::move(other));
    }
    if (page) {
      page->write(results.report(data.native()).html());
      page->commit();
    }
    fmt::print("{}", json ? json_text(results.json()) : to_text(results.summary()));
  }
};

const Command command("eval tracking", "Score trackers on benchmark sequences",
                      define<EvalTracking>);

}  // namespace
}  // namespace tagalong::cli
