#include "host/cli/command.hpp"
#include "host/cli/each_frame.hpp"
#include "host/cli/options.hpp"
#include "host/cli/tracker_options.hpp"
#include "host/io/box_file.hpp"

namespace tagalong::cli {
namespace {

struct TrackOptions {
  SourceOptions source;
  TrackerOptions tracker;

  fs::path out;

  void declare(CLI::App& app) {
    add_source_options(app, source);
    app.add_option("--out", out, "A line of x,y,w,h for each frame; by default standard output");
    tracker.declare(app, kTrackerNames);
    add_camera_options(app, tracker.settings.camera);
  }

  void run() const {
    check_distinct({out}, {source.name, tracker.settings.model});
    Source frames(source);
    const auto chosen = tracker.start(frames);
    Output output(out);
    write_each_frame(frames, output, "track", [&](const Capture& capture) {
      const Track track = chosen->update(capture.frame.image);
      return box_line(track.found ? std::optional(track.box) : std::nullopt);
    });
  }
};

const Command command("track", "Write the person's box in each frame", define<TrackOptions>);

}  // namespace
}  // namespace tagalong::cli
