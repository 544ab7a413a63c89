#include <numbers>

#include "host/cli/command.hpp"
#include "host/cli/learning_commands.hpp"
#include "host/cli/options.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/text.hpp"
#include "host/pose/clock_offset.hpp"
#include "host/pose/labelling.hpp"

namespace tagalong::cli {
namespace {

using Up = TrackFormat::Up;

// An option whose value is one of a few names.
template <class Value, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  return app
      .add_option_function<std::string>(
          name, [&target, choices](const std::string& choice) { target = choices.at(choice); },
          help)
      ->check(CLI::IsMember(choices));
}

void add_mount(CLI::App& app, const std::string& part, Mount& mount) {
  app.add_option("--" + part + "-at", mount.offset,
                 "Metres forward,left,up from its tracked body to the " + part)
      ->delimiter(',')
      ->check(between(-2, 2));
  app.add_option("--" + part + "-heading", mount.heading_degrees,
                 "Degrees that the " + part + " looks to the left of its body's x axis")
      ->check(between(-360, 360));
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = fs::relative(path, folder);
  return !relative.empty() && *relative.begin() != "..";
}

struct Dataset {
  SourceOptions source;
  CameraChoice camera_choice;
  fs::path drone_path;
  fs::path person_path;
  fs::path out;
  std::string times;
  std::string offset = "0";
  Clip clip;
  TrackFormat format;
  LabellingSettings settings;
  bool replace = false;

  void declare(CLI::App& app) {
    add_source_options(app, source);
    app.get_option("SOURCE")->description("The recording: a video or a folder of images");
    add_camera_options(app, camera_choice);
    app.add_option("--drone", drone_path,
                   "The drone's track: TUM, or CSV of time,x,y,z and yaw or qx,qy,qz,qw")
        ->required();
    app.add_option("--person", person_path, "The track of the person's head, likewise")->required();
    app.add_option("--out", out, "The data set's folder; a recording is added to those in it")
        ->required();
    app.add_option("--subject", clip.subject, "Who is shown");
    app.add_option("--room", clip.room, "Where");
    app.add_option("--clip", clip.name, "A name for this recording; by default SOURCE's");
    app.add_flag("--replace", replace, "Replace the clip of that name, and drop its masks");
    app.add_option("--every", settings.every, "Take one frame in this many")
        ->check(between(1, 1e6));
    app.add_flag("--keep-out-of-view", settings.keep_out_of_view,
                 "Keep frames that do not show the head");

    app.add_option("--offset", offset,
                   "Seconds to add to a frame's time to get the tracks', or auto")
        ->check([](const std::string& text) {
          const bool valid = text == "auto" || std::isfinite(parse_number(text).value_or(NAN));
          return valid ? std::string() : text + " is neither a number of seconds nor auto";
        })
        ->type_name("SECONDS|auto");
    app.add_option(
        "--times", times,
        "The frames' times: a CSV of file,time, or `names` if each file is named by its time");
    app.add_option("--max-gap", format.max_gap,
                   "The longest dropout to interpolate across, in seconds; by default 0.1")
        ->check(between(0, 3600));
    add_choice<double>(app, "--time-unit", format.seconds_per_unit,
                       {{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}},
                       "Of the tracks and --times")
        ->default_str("s");
    add_choice<double>(app, "--length-unit", format.metres_per_unit,
                       {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}}, "Of the tracks")
        ->default_str("m");
    add_choice<double>(app, "--yaw-unit", format.radians_per_unit,
                       {{"rad", 1}, {"deg", std::numbers::pi / 180}}, "Of a yaw column")
        ->default_str("rad");
    add_choice<Up>(app, "--up", format.up, {{"z", Up::kZ}, {"y", Up::kY}, {"-z", Up::kMinusZ}},
                   "The tracks' axis that points up")
        ->default_str("z");
    add_mount(app, "camera", settings.camera);
    add_mount(app, "head", settings.head);
  }

  void run() {
    if (clip.name.empty()) {
      const fs::path path = fs::weakly_canonical(fs::absolute(source.name));
      clip.name = fs::is_directory(path) ? path.filename() : path.stem();
    }
    const Recording recording(source, times, format.seconds_per_unit);
    const Camera camera = camera_choice.resolve(recording.size().width, recording.size().height);
    const MotionTrack drone(drone_path, format), person(person_path, format);
    check_distinct({out / kLabelsFile}, {drone_path, person_path, times});
    for (const fs::path& input : {fs::path(source.name), drone_path, person_path}) {
      if (!lies_within(input, out / ClipWriter::frames_of(clip.name))) continue;
      throw UsageError("{}: lies in the folder that this clip's frames would replace", input);
    }
    ClipWriter writer(out, clip, camera, replace);
    if (offset == "auto") {
      const ClockOffset found = find_clock_offset(recording, camera, drone);
      fmt::print(stderr, "--offset {:.3f} fits with a correlation of {:.2f}\n", found.seconds,
                 found.correlation);
      settings.clock_offset = found.seconds;
    } else {
      settings.clock_offset = parse_number(offset).value();
    }
    const Labelled result = label_recording(recording, camera, drone, person, settings, writer);
    writer.commit();
    const fs::path preview = out / "previews" / (clip.name + ".jpg");
    fs::create_directories(preview.parent_path());
    write_image(preview, result.preview);
    fmt::print(
        stderr,
        "{}: added {} frames as {}\nleft out: {} outside the tracks, {} in dropouts, {} with "
        "the head out of view\ncheck that the circles sit on the head in {}\n",
        out / kLabelsFile, result.kept, clip.name, result.outside_tracks, result.in_dropouts,
        result.out_of_view, preview);
  }
};

const Command command(kDataset.name, kDataset.summary, define<Dataset>);

}  // namespace
}  // namespace tagalong::cli
