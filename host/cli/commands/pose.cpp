#include "host/cli/each_frame.hpp"
#include "host/cli/model_option.hpp"
#include "host/cli/options.hpp"
#include "host/io/csv.hpp"
#include "host/io/files.hpp"

namespace tagalong::cli {
namespace {

std::string csv_row(const std::string& name, const Sighting& sighting) {
  if (!sighting.found) return csv_path(name) + ",,,,,\n";
  const Vector3& head = sighting.position;
  return fmt::format("{},{:.4f},{:.4f},{:.4f},{:.4f},{:.3f}\n", csv_path(name), head.x, head.y,
                     head.z, sighting.facing, sighting.confidence);
}

struct PoseOptions {
  SourceOptions source;
  CameraChoice camera;
  std::string model;
  std::string out;
  float person_height = network::kNominalHeight;

  void declare(CLI::App& app) {
    add_source_options(app, source);
    app.add_option("--model", model, fmt::format("{}; by default the person network", kModelHelp));
    add_person_height_option(app, person_height);
    add_camera_options(app, camera);
    app.add_option("--out", out, "CSV of file,x,y,z,phi,confidence; by default standard output");
    source.mixed_sizes = true;
  }

  void run() const {
    const network::PoseModel loaded = open_model(model);
    check_distinct({out}, {source.name, model, camera.camera});
    Source frames(source);
    const auto estimator_for = [&](const GreyView& image) {
      return loaded.estimator(loaded.camera_for(camera, image.width, image.height), person_height);
    };
    auto estimator = estimator_for(frames.first().frame.image);
    Output output(out);
    output.write("file,x,y,z,phi,confidence\n");
    write_each_frame(frames, output, "pose", [&](const Capture& capture) {
      const GreyView& image = capture.frame.image;
      if (estimator->camera().width != image.width || estimator->camera().height != image.height) {
        estimator = estimator_for(image);
      }
      return csv_row(capture.name, estimator->perceive(capture.frame));
    });
  }
};

const Command pose("pose", "Write the nearest person's position and facing in each frame",
                   define<PoseOptions>);

}  // namespace
}  // namespace tagalong::cli
