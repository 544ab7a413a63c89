#include "host/cli/command.hpp"
#include "host/cli/each_frame.hpp"
#include "host/cli/link_options.hpp"
#include "host/cli/options.hpp"
#include "host/cli/perceiver_options.hpp"
#include "host/follow/follow_run.hpp"
#include "host/link/recorded.hpp"

namespace tagalong::cli {
namespace {

struct FollowOptions {
  SourceOptions source;
  CameraChoice camera;
  PerceiverOptions finder;
  SettingsOptions follow;
  std::optional<float> box_height;
  std::optional<float> start_distance;
  std::vector<float> stereo_offset;
  float baseline = 0;
  fs::path log;
  fs::path video;
  link::LinkOptions link;
  CLI::App* app = nullptr;

  void declare(CLI::App& command) {
    app = &command;
    add_source_options(*app, source);
    add_camera_options(*app, camera);
    app->add_option("--log", log, "A line of JSON for each frame; by default standard output");
    app->add_option("--video", video, "An annotated video");
    add_steering_options(*app, link);
    finder.declare(*app);
    declare_range();
    follow.declare(*app);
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

  StereoRig rig(const Source& frames, const PerceiverChoice& choice) const {
    const bool pairs = frames.first().frame.partner.valid();
    if (!stereo_offset.empty()) {
      if (!pairs) throw UsageError("--stereo-offset needs stereo pairs; see --format");
      return {baseline, stereo_offset[0], stereo_offset[1]};
    }
    if (pairs && !choice.pose_model && !choice.tracker.fixed_scale) {
      fmt::print(
          stderr,
          "Range is from the person's size. For stereo range, see `tagalong calibrate --help`.\n");
    }
    return {};
  }

  void run() const {
    check_distinct({log, video},
                   {source.name, finder.tracker.settings.model, camera.camera, follow.file});
    const FollowSettings settings = follow.settings();
    PerceiverChoice choice = finder.choice();
    Source frames(source);
    choice.box_height = box_height;
    choice.start_distance = start_distance;
    choice.distance = settings.distance;
    choice.lost_timeout = settings.lost_timeout;
    choice.rig = rig(frames, choice);
    const GreyView& image = frames.first().frame.image;
    ChosenPerceiver perceiver(choice, choice.camera_for(camera, image.width, image.height),
                              frames.place(frames.first()));
    fly(frames, perceiver, settings);
  }

  void fly(Source& frames, Perceiver& perceiver, const FollowSettings& settings) const {
    if (link.url) return link::fly(link, frames, source, perceiver, settings, {log, video});
    const link::RecordedStates states(source.name);
    Output output(log);
    FollowRun run(perceiver, settings, video, frames.fps());
    write_each_frame(
        frames, output, "follow",
        [&](const Capture& capture) { return run.step(capture, states.at(capture)); },
        [&] { fmt::print(stderr, "{}\n", run.finish()); });
  }
};

const Command command("follow", "Turn frames into flight commands", define<FollowOptions>);

}  // namespace
}  // namespace tagalong::cli
