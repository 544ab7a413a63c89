#include <opencv2/imgproc.hpp>

#include "host/cli/asset_options.hpp"
#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/pose/clip_writer.hpp"
#include "host/report/sheet.hpp"
#include "host/synth/synth_clip.hpp"

namespace tagalong::cli {
namespace {

constexpr size_t kPreviewColumns = 6;
constexpr size_t kPreviewTiles = 4 * kPreviewColumns;

cv::Mat preview_of(const SynthFrame& frame) {
  cv::Mat tile = captioned(frame.image, to_string(frame.label)), outline;
  cv::morphologyEx(frame.mask, outline, cv::MORPH_DILATE, {});
  tile(cv::Rect({}, outline.size())).setTo(kMarkColour, outline - frame.mask);
  return tile;
}

struct SynthOptions {
  SynthSettings settings;
  AssetOptions assets;
  int people = 6;
  bool held_out = false;
  bool replace = false;
  fs::path out;

  void declare(CLI::App& app) {
    app.add_option("--out", out, "The data set's folder; each run adds a room to it")->required();
    app.add_option("--seed", settings.seed, "Of the room and its people")->check(between(0, 1e15));
    app.add_option("--people", people, "Each is filmed alone, as one clip")
        ->check(between(1, 1000));
    app.add_option("--frames", settings.frames, "Of each person")->check(between(1, 100'000));
    add_simulated_camera_option(app, settings.camera);
    app.add_option("--nearest", settings.nearest, "Metres to the head")->check(between(0.5, 20));
    app.add_option("--furthest", settings.furthest, "Metres to the head")->check(between(0.5, 20));
    app.add_option("--tilt", settings.tilt, "Degrees that the camera pitches and rolls, each way")
        ->check(between(0, 30));
    app.add_option("--turn", settings.turn, "Degrees that people turn away, each way")
        ->check(between(0, 180));
    assets.declare(app);
    app.add_flag("--held-out", held_out, "Use the people and photos kept for tests");
    app.add_flag("--replace", replace, "Replace the clips of the same seed");
  }

  void run() const {
    if (settings.nearest > settings.furthest) throw UsageError("--nearest is beyond --furthest");
    const Assets chosen = assets.load(held_out ? Share::kHeldOut : Share::kTraining);
    const std::string room = fmt::format("{}{}", held_out ? "test" : "room", settings.seed);
    const auto clip_of = [&](int person) { return fmt::format("{}-person{}", room, person); };
    for (int person = 1; person <= people && !replace; ++person) {
      if (fs::exists(out / ClipWriter::frames_of(clip_of(person)))) {
        throw UsageError("{} already has {}; give another --seed, or --replace", out, room);
      }
    }
    const size_t total = static_cast<size_t>(people) * settings.frames;
    std::vector<cv::Mat> tiles;
    size_t done = 0;
    Progress progress("synth", total);
    for (int person = 1; person <= people; ++person) {
      SynthClip clip(chosen, settings, person);
      ClipWriter writer(out, {clip_of(person), clip_of(person), room}, clip.lens(), replace);
      for (int index = 0; index < settings.frames; ++index, ++done) {
        const SynthFrame frame = clip.next();
        writer.add(frame.image, index, frame.time, frame.label, frame.mask);
        if (done * kPreviewTiles >= tiles.size() * total) tiles.push_back(preview_of(frame));
        progress.advance("frames");
      }
      writer.commit();
    }
    const fs::path preview = out / "previews" / (room + ".jpg");
    fs::create_directories(preview.parent_path());
    write_image(preview, contact_sheet(tiles, kPreviewColumns));
    fmt::print(stderr, "added {} frames to {}; see {}\n", total, out, preview);
  }
};

const Command command("synth", "Render a pose data set with exact labels and masks",
                      define<SynthOptions>);

}  // namespace
}  // namespace tagalong::cli
