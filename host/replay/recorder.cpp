#include "host/replay/recorder.hpp"

#include <opencv2/imgproc.hpp>

#include "host/follow/annotation.hpp"
#include "host/io/images.hpp"
#include "host/io/json_text.hpp"
#include "host/io/progress.hpp"
#include "host/io/video_output.hpp"
#include "host/replay/flight_report.hpp"

namespace tagalong {
namespace {

const cv::Size kOutsideSize(448, 336);

double video_fps(const Scenario& scenario) { return std::min(scenario.camera.fps, 30.0F); }

cv::Mat side_by_side(const cv::Mat& outside, const cv::Mat& onboard) {
  cv::Mat both;
  // H.264 needs even sides.
  const int width = onboard.rows * outside.cols / outside.rows / 2 * 2;
  cv::resize(outside, both, {width, onboard.rows});
  cv::hconcat(onboard, both, both);
  return both;
}

Table score_table(const FlightScores& scores) {
  const nlohmann::ordered_json json = scores.json();
  Table table(2);
  for (const auto& [heading, key] : {std::pair{"contacts", "/contacts"},
                                     {"least distance, m", "/min_distance_m"},
                                     {"median position error, m", "/position_error_median_m"},
                                     {"median heading error, degrees", "/heading_error_median_deg"},
                                     {"share in view", "/in_view_share"},
                                     {"share on the wrong person", "/wrong_person_share"},
                                     {"contacts left out", "/left_out/contacts"}}) {
    const auto& value = json.at(nlohmann::ordered_json::json_pointer(key));
    table[0].emplace_back(heading);
    table[1].push_back(value.is_null()             ? "-"
                       : value.is_number_integer() ? value.dump()
                                                   : fmt::format("{:.2f}", value.get<double>()));
  }
  return table;
}

class FlightRecorder {
 public:
  FlightRecorder(const Scenario& scenario, const FlightFiles& files);

  void observe(const Moment& now);
  void finish(const FlightScores& scores, const std::string& flown_by);

 private:
  Scenario scenario_;
  std::optional<Output> log_;
  std::optional<VideoOutput> video_;
  std::optional<Output> report_;
  FlightStory story_;
  cv::Mat picture_;  // the last that arrived
  size_t video_frames_ = 0;
};

FlightRecorder::FlightRecorder(const Scenario& scenario, const FlightFiles& files)
    : scenario_(scenario),
      story_{.title = "Simulated flight: " + scenario.name, .log = {}, .room = scenario.room} {
  if (!files.log.empty()) log_.emplace(files.log);
  if (!files.video.empty()) video_.emplace(files.video, video_fps(scenario));
  if (!files.report.empty()) report_.emplace(files.report);
}

void FlightRecorder::observe(const Moment& now) {
  if (log_) log_->write(json_text(now.log_entry(), -1));
  const Camera& lens = now.simulation.camera().lens();
  if (now.capture.frame.image.valid()) picture_ = copy_of(now.capture.frame.image);
  if (picture_.empty()) picture_ = cv::Mat::zeros(lens.height, lens.width, CV_8U);
  std::vector<LogEntry>& entries = story_.log.entries;
  if (report_) entries.emplace_back(now.log_entry());

  const double time = now.capture.time + 1e-4;
  const bool still = report_ && time * kMostStills >= scenario_.duration * story_.stills.size();
  const bool filmed = video_ && time * video_fps(scenario_) >= video_frames_;
  if (!still && !filmed) return;
  const cv::Mat outside =
      now.simulation.world().outside_view(now.simulation.viewpoint(), kOutsideSize);
  if (still) story_.stills.emplace_back(entries.size() - 1, view_of(picture_), outside);
  if (filmed) {
    video_->write(side_by_side(
        outside, annotate(view_of(picture_), now.sighting, now.guidance, scenario_.follow)));
    ++video_frames_;
  }
}

void FlightRecorder::finish(const FlightScores& scores, const std::string& flown_by) {
  if ((video_ || report_) && picture_.empty()) {
    throw Error("{}: the flight ended before its first frame, so there is nothing to show",
                scenario_.name);
  }
  if (log_) log_->commit();
  if (video_) video_->commit();
  if (!report_) return;
  const CameraPlan& camera = scenario_.camera;
  story_.log.notes = {
      fmt::format("{}{}Drone: {}; camera: {}, at {:g} frames/s with {:.0f} ms of delay; {}.",
                  scenario_.description, scenario_.description.empty() ? "" : ". ",
                  scenario_.drone.model, camera.model, camera.fps, 1000 * camera.delay, flown_by)};
  story_.scores = score_table(scores);
  report_->write(flight_report(std::move(story_)));
  report_->commit();
}

}  // namespace

FlightScores fly_recorded(const Scenario& scenario, const Assets& assets, uint64_t seed,
                          FlightOptions options, const FlightFiles& files) {
  FlightRecorder recorder(scenario, files);
  Progress progress(scenario.name, std::lround(scenario.duration * scenario.camera.fps));
  options.always_render = files.pictured();
  options.observer = [&](const Moment& now) {
    recorder.observe(now);
    progress.advance("frames");
  };
  FlightScores scores = fly(scenario, assets, seed, options);
  recorder.finish(scores, fmt::format("tracker: {}; seed: {}", options.perceiver.name, seed));
  return scores;
}

}  // namespace tagalong
