#include "core/follow/box_perceiver.hpp"
#include "host/cli/command.hpp"
#include "host/cli/each_frame.hpp"
#include "host/cli/model_option.hpp"
#include "host/cli/options.hpp"
#include "host/cli/tracker_options.hpp"
#include "host/follow/follow_run.hpp"

namespace tagalong::cli {
namespace {

struct FollowOptions {
  SourceOptions source;
  CameraChoice camera;
  TrackerOptions tracker;
  FollowSettings follow;
  std::optional<float> box_height;
  std::optional<float> start_distance;
  std::vector<float> stereo_offset;
  float baseline = 0;
  fs::path log;
  fs::path video;
  CLI::App* app = nullptr;

  void declare(CLI::App& command) {
    app = &command;
    add_source_options(*app, source);
    add_camera_options(*app, camera);
    app->add_option("--log", log, "A line of JSON for each frame; by default standard output");
    app->add_option("--video", video, "An annotated video");
    std::vector<std::string> names = kTrackerNames;
    names.emplace_back("pose");
    tracker.declare(*app, names);
    app->get_option("--model")->description(
        fmt::format("{}; or a detector from `train pocket`", kModelHelp));
    declare_range();
    app->add_option("--distance", follow.distance, "Metres to keep")->check(between(0.8, 30));
    app->add_option("--max-speed", follow.max_speed, "m/s")->check(between(0, 10));
    app->add_option("--max-climb", follow.max_climb, "m/s")->check(between(0, 10));
    app->add_option("--max-acceleration", follow.max_acceleration, "m/s^2")
        ->check(between(0.1, 10));
    app->add_option("--max-yaw-rate", follow.max_yaw_rate, "rad/s")->check(between(0, 10));
  }

  void declare_range() {
    auto* height = app->add_option("--box-height", box_height, "Metres that the box covers")
                       ->check(between(0.05, 3));
    app->add_option("--start-distance", start_distance,
                    "Metres to the person in the first box; with --box, by default --distance")
        ->check(between(0.2, 100))
        ->excludes(height);
    app->add_option("--stereo-offset", stereo_offset,
                    "dx,dy from `calibrate`; turns on stereo range")
        ->delimiter(',')
        ->expected(2)
        ->default_str("")
        ->check(between(-500, 500));
    add_baseline_option(*app, baseline);
  }

  bool wants_pose_network() const {
    const fs::path& model = tracker.settings.model;
    if (app->count("--tracker") > 0) return tracker.name == "pose";
    return !model.empty() && !is_pocket_model(model);
  }

  RangeSettings range_settings(const ChosenTracker& chosen, const Source& frames) const {
    RangeSettings range{.start_distance = start_distance.value_or(follow.distance),
                        .fixed_scale = chosen.fixed_scale()};
    const bool known = chosen.frames_heads() && !start_distance;
    // The tracker has any --box already, so this is the height of whatever box it reports.
    range.detected_height = box_height.value_or(known ? chosen.detector().model().box_height : 0);
    const bool pairs = frames.first().frame.partner.valid();
    if (!stereo_offset.empty()) {
      if (!pairs) throw UsageError("--stereo-offset needs stereo pairs; see --format");
      range.rig = {baseline, stereo_offset[0], stereo_offset[1]};
    } else if (pairs && !range.fixed_scale) {
      fmt::print(
          stderr,
          "Range is from the box's height. For stereo range, see `tagalong calibrate --help`.\n");
    }
    return range;
  }

  void run() const {
    check_distinct({log, video}, {source.name, tracker.settings.model, camera.camera});
    if (wants_pose_network()) return run_pose_network();
    Source frames(source);
    const auto chosen = tracker.start(frames);
    const GreyView& image = frames.first().frame.image;
    // The detector's own camera is the stereoboard.
    const bool own_camera = !camera.given() && image.width == 128 && image.height == 96;
    const Camera lens =
        (own_camera ? CameraChoice{"stereoboard", {}} : camera).resolve(image.width, image.height);
    WithWorkspace<BoxPerceiver> perceiver("range", chosen.get(), lens,
                                          range_settings(*chosen, frames));
    fly(frames, perceiver);
  }

  void run_pose_network() const {
    if (tracker.settings.model.empty()) throw UsageError("--tracker pose needs --model");
    if (tracker.box) throw UsageError("a pose network finds the person itself, and takes no --box");
    const network::PoseModel model = open_model(tracker.settings.model);
    Source frames(source);
    const GreyView& image = frames.first().frame.image;
    fly(frames, *model.estimator(model.camera_for(camera, image.width, image.height)));
  }

  void fly(Source& frames, Perceiver& perceiver) const {
    Output output(log);
    FollowRun run(perceiver, follow, video, frames.fps());
    write_each_frame(
        frames, output, "follow", [&](const Capture& capture) { return run.step(capture); },
        [&] { fmt::print(stderr, "{}\n", run.finish()); });
  }
};

const Command command("follow", "Turn frames into flight commands", define<FollowOptions>);

}  // namespace
}  // namespace tagalong::cli
