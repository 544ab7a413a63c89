#include "host/cli/command.hpp"
#include "host/cli/learning/device_options.hpp"
#include "host/cli/options.hpp"
#include "host/io/files.hpp"
#include "host/learn/person/gather.hpp"
#include "host/learn/person/recorded.hpp"
#include "host/learn/person/training.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::cli {
namespace {

struct TrainPerson {
  PoseData recording;
  std::optional<float> height;
  learn::Sources sources;
  fs::path model;
  bool afresh = false;
  std::optional<int> rendered;
  std::optional<int> steps;
  std::optional<int> batch;
  std::optional<double> learning_rate;
  DeviceOptions device;
  bool restart = false;
  fs::path out = "person.tgnn";

  void declare(CLI::App& app) {
    auto* data =
        app.add_option("DATA", recording.path,
                       "Your recording: a pose data set, or a folder of images with masks/");
    add_camera_options(app, recording.camera);
    app.add_option("--height", height, "The person's, in m; needed without labels.csv")
        ->check(between(0.8, 2.3));
    app.add_option("--masks", recording.masks, "By default masks/ within DATA");
    app.add_option("--model", model, "The person model to start from; by default the shipped one");
    app.add_flag("--afresh", afresh, "Start from random weights instead")
        ->excludes("--model")
        ->excludes(data);
    app.add_option("--people", sources.people, "A folder of photos with people.csv");
    app.add_option("--backgrounds", sources.backgrounds, "Folders of photos with nobody in them")
        ->allow_extra_args(false)
        ->default_str("");
    app.add_option("--bodies", sources.bodies,
                   "A folder of glTF people, to render beside the built-in ones");
    app.add_option("--rendered", rendered, "People and rooms to render; 600, or 9000 afresh")
        ->check(between(1, 200'000));
    app.add_option("--steps", steps, "1500, or 46000 afresh")->check(between(1, 10'000'000));
    app.add_option("--batch", batch, "Scenes in a step; 48, or 64 afresh")->check(between(8, 4096));
    app.add_option("--learning-rate", learning_rate, "0.0002, or 0.004 afresh")
        ->check(between(1e-7, 0.1));
    app.add_option("--seed", sources.seed, "Of the first weights, the people and the scenes");
    device.declare(app);
    app.add_flag("--restart", restart, "Ignore and replace any checkpoint");
    app.add_option("--out", out, "The int8 model. Beside it, NAME.checkpoint lets training resume");
  }

  void run() {
    if (!afresh && recording.path.empty())
      throw UsageError("name a recording to adapt to, or give --afresh");
    if (out.extension() != network::kModelExtension) {
      throw UsageError("--out {}: the name must end in {}", out, network::kModelExtension);
    }
    const fs::path checkpoint = fs::path(out).replace_extension(".checkpoint");
    check_distinct({out, checkpoint}, {model, recording.camera.camera});
    // An output that cannot be written is refused now, not after the training.
    {
      const Output probe(out);
    }
    const learn::Backend backend = device.set_up();

    learn::PersonNetworks start = learn::person_design();
    std::vector<learn::Figure> own;
    if (!afresh) {
      const auto file = network::PersonFile::open(model);
      start = learn::fine_tunable(file.model(), model);
      own = learn::read_recording(recording, height, file);
      if (!height) height = learn::implied_height(own, file);
      fmt::print(stderr, "{}: learning from {} frames\n", recording.path, own.size());
    }
    sources.rendered = rendered.value_or(afresh ? 9000 : 600);
    learn::Material material = learn::gather(sources);
    if (!afresh) learn::centre_on(material, std::move(own), height);
    const learn::PersonSchedule schedule{
        steps.value_or(afresh ? 46'000 : 1500), batch.value_or(afresh ? 64 : 48),
        learning_rate.value_or(afresh ? 0.004 : 0.0002), sources.seed};
    write_file(out, learn::train_person(start, material, schedule, backend, checkpoint, restart));
    fmt::print(stderr, "wrote {}\n", out);
  }
};

const Command command("train person",
                      "Adapt the person network to your recording, or train it afresh",
                      define<TrainPerson>);

}  // namespace
}  // namespace tagalong::cli
