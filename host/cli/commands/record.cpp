#include "host/cli/command.hpp"
#include "host/cli/link_options.hpp"
#include "host/io/files.hpp"
#include "host/io/progress.hpp"
#include "host/link/feed.hpp"
#include "host/link/recorded.hpp"
#include "host/link/session.hpp"

namespace tagalong::cli {
namespace {

std::optional<DroneState> state_at(link::Session& session, double time) {
  return session.with([&](link::Steering& steering, double) -> std::optional<DroneState> {
    const Odometry& odometry = steering.autopilot().odometry();
    Odometry::Pose pose;
    if (!odometry.pose_at(link::microseconds(time), pose)) return std::nullopt;
    DroneState state = odometry.latest();
    state.attitude = pose.attitude;
    state.position = pose.position;
    return state;
  });
}

struct RecordOptions {
  SourceOptions source;
  link::LinkOptions link;
  fs::path out;
  std::optional<double> duration;

  void declare(CLI::App& app) {
    add_source_options(app, source);
    app.add_option("--out", out, "A new folder, for the frames and state.csv")->required();
    app.add_option("--seconds", duration, "How long; by default until Ctrl-C")
        ->check(between(0.01, 86400));
    add_link_option(app, link);
  }

  void run() const {
    link::Recorder recorder(out);
    Source frames(source);
    const GracefulStop until_interrupted;
    std::optional<link::Feed> feed;
    std::optional<link::Session> session;
    if (link.url) {
      link::check_may_steer(*link.url, link::is_recording(frames, source.name));
      if (!session.emplace(*link.url, FollowSettings(), /*dry_run=*/false).wait_for_drone()) return;
    }
    feed.emplace(frames, source, link.camera_delay);

    Progress progress("record", 0);
    const double start = link::now();
    size_t with_state = 0;
    while (!feed->ended() && !stop_requested() && (!session || session->attend())) {
      const std::optional<link::Arrival> arrival = feed->next();
      // The first frame may have waited since before the link was up.
      if (arrival && arrival->time >= start) {
        const auto drone = session ? state_at(*session, arrival->time) : std::nullopt;
        recorder.add(arrival->capture.pixels, arrival->time - start, drone);
        with_state += drone ? 1 : 0;
        progress.advance("frames");
      }
      if (duration && link::now() - start >= *duration) break;
    }
    fmt::print(stderr, "{}: {} frames, {} with the drone's state\n", out.string(),
               recorder.frames(), with_state);
  }
};

const Command command("record", "Save frames with the drone's state, for replay and training",
                      define<RecordOptions>);

}  // namespace
}  // namespace tagalong::cli
