#include "core/follow/box_perceiver.hpp"
#include "host/cli/command.hpp"
#include "host/follow/chosen_tracker.hpp"
#include "host/follow/follow_run.hpp"
#include "host/io/progress.hpp"
#include "host/sim/drawn_walk.hpp"

namespace tagalong::cli {
namespace {

constexpr int kFrames = 360;
constexpr double kFps = 30;

// The room is empty at first, and the lens is covered for a second midway.
cv::Mat demo_frame(const DrawnWalk& walk, int index) {
  const cv::Mat pair =
      walk.stereo_pair(index < 20 ? Vector3{-1, 0, 0} : DrawnWalk::position(index), index);
  return index >= 170 && index < 200 ? pair / 40 + 12 : pair;
}

struct DemoOptions {
  fs::path out = "demo";

  void declare(CLI::App& app) { app.add_option("--out", out, "The folder for the video and log"); }

  void run() const {
    fs::create_directories(out);
    ChosenTracker tracker("pocket", {});
    const RangeSettings range{.detected_height = tracker.detector().model().box_height,
                              .rig = {DrawnWalk::kBaseline}};
    WithWorkspace<BoxPerceiver> perceiver("range", &tracker, DrawnWalk::camera(), range);
    FollowRun run(perceiver, {}, out / "follow.mp4", kFps);
    Output log(out / "follow.jsonl");
    const DrawnWalk walk;
    Progress progress("demo", kFrames);
    for (int index = 0; index < kFrames; ++index) {
      const cv::Mat pair = demo_frame(walk, index);
      const Frame frame =
          view_frame(pair.data, DrawnWalk::kWidth, pair.rows, pair.cols, PixelFormat::kStereoPair);
      log.write(
          run.step({frame, pair, std::to_string(index), static_cast<size_t>(index), index / kFps}));
      progress.advance("frames");
    }
    const std::string summary = run.finish();
    log.commit();
    fmt::print("Drawn stereo footage, {}.\nWatch {}; the commands are in {}.\n", summary,
               out / "follow.mp4", out / "follow.jsonl");
  }
};

const Command command("demo", "Follow a figure in footage drawn on the spot", define<DemoOptions>);

}  // namespace
}  // namespace tagalong::cli
