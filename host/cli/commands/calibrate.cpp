#include "core/follow/box_perceiver.hpp"
#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/cli/tracker_options.hpp"
#include "host/follow/stereo_calibration.hpp"
#include "host/io/progress.hpp"

namespace tagalong::cli {
namespace {

struct CalibrateOptions {
  SourceOptions source;
  CameraChoice camera;
  TrackerOptions tracker;
  std::optional<float> distance;
  float baseline = 0;

  void declare(CLI::App& app) {
    add_source_options(app, source);
    add_camera_options(app, camera);
    auto* measured =
        app.add_option("--distance", distance,
                       "Metres to the person throughout; by default judged from the head's size")
            ->check(between(0.5, 1000));
    add_baseline_option(app, baseline);
    tracker.name = "pocket";
    tracker.declare(app, kTrackerNames);
    app.get_option("--box")->needs(measured);
  }

  void run() const {
    Source frames(source);
    const Frame& first = frames.first().frame;
    if (!first.partner.valid()) throw UsageError("{}: not stereo pairs; see --format", source.name);
    const Camera lens = camera.resolve(first.image.width, first.image.height);
    const auto chosen = tracker.start(frames);
    WithWorkspace<BoxPerceiver> perceiver("range", chosen.get(), lens,
                                          RangeSettings{chosen->detected_height()});
    StereoCalibration calibration;
    Progress progress("calibrate", frames.length());
    while (const std::optional<Capture> capture = frames.next()) {
      progress.advance("frames");
      const Sighting sighting = perceiver.perceive(capture->frame);
      if (!sighting.found) continue;
      calibration.add(capture->frame, sighting.box,
                      lens.fx * baseline / distance.value_or(sighting.position.x));
    }
    if (calibration.frames() == 0)
      throw Error("{}: no frame shows a person to both cameras", source.name);
    const StereoRig rig = calibration.rig(baseline);
    fmt::print(stderr, "From {} frames. Give `follow` this:\n", calibration.frames());
    fmt::print("--stereo-offset={:.2f},{:.2f} --baseline={}\n", rig.offset_x, rig.offset_y,
               rig.baseline);
  }
};

const Command command("calibrate",
                      "Find the offset between a stereo pair's images, from footage of a person",
                      define<CalibrateOptions>);

}  // namespace
}  // namespace tagalong::cli
