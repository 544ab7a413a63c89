#include "host/cli/asset_options.hpp"
#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/cli/perceiver_options.hpp"
#include "host/io/files.hpp"
#include "host/io/json_text.hpp"
#include "host/link/flight.hpp"
#include "host/link/serve.hpp"
#include "host/replay/recorder.hpp"
#include "host/sim/suite.hpp"

namespace tagalong::cli {
namespace {

constexpr size_t kSuiteSeeds = 3;

struct SimOptions {
  std::vector<std::string> names;
  bool suite = false;
  bool json = false;
  bool show = false;
  uint64_t seed = 1;
  std::optional<size_t> seeds;
  float noise = 0;
  PerceiverOptions perceiver;
  SettingsOptions follow;
  std::optional<std::string> drone, camera;
  std::optional<float> fps, delay, drops;
  AssetOptions asset_folders;
  FlightFiles files;
  std::vector<std::string> served;

  void declare(CLI::App& app) {
    app.add_option("SCENARIO", names,
                   "TOML files, or built-in scenarios by name; by default stroll")
        ->default_str("");
    app.add_flag("--suite", suite, "Fly every built-in scenario, or those named, with 3 seeds");
    app.add_flag("--show", show, "Print a built-in scenario's file, or list them all");
    app.add_option("--seed", seed, "The first seed")->check(between(0, 1e15));
    app.add_option("--seeds", seeds, "Flights of each scenario")->check(between(1, 1000));
    app.add_flag("--json", json, "Scores as JSON");
    app.add_option("--log", files.log, "One flight's log: that of `follow`, with the truth");
    app.add_option("--video", files.video, "One flight, as the drone saw it and from outside");
    app.add_option("--report", files.report, "An HTML page that plays one flight back");
    std::vector<std::string> trackers = kPerceiverNames;
    trackers.push_back(kIdealSensing);
    perceiver.declare(app, trackers);
    app.add_option("--noise", noise, "Errors of `--tracker ideal`; 1 is a good network's")
        ->check(between(0, 10));
    follow.declare(app);
    declare_world(app);
    app.add_option(
           "--serve", served,
           "Play a drone or its camera in real time, for `follow --link`; see docs/links.md")
        ->allow_extra_args(false)
        ->default_str("")
        ->excludes("--suite", "--seeds", "--log", "--video", "--report", "--tracker");
  }

  void declare_world(CLI::App& app) {
    app.add_option("--drone", drone, "Instead of the scenario's")
        ->transform(CLI::IsMember(kDroneNames, CLI::ignore_case));
    app.add_option("--camera", camera, "Instead of the scenario's")
        ->transform(CLI::IsMember(kSimulatedCameras, CLI::ignore_case));
    app.add_option("--fps", fps, "Frames a second")->check(between(1, 200));
    app.add_option("--delay", delay, "Seconds from a capture to its sighting")
        ->check(between(0, 10));
    app.add_option("--drops", drops, "Share of frames that are lost")->check(between(0, 1));
    asset_folders.declare(app);
  }

  std::vector<Scenario> scenarios() const {
    const FollowSettings settings = follow.settings();
    std::vector<Scenario> chosen;
    chosen.reserve(names.size());
    for (const std::string& name : names) chosen.push_back(load_scenario(name, settings));
    if (names.empty())
      chosen = suite ? load_suite(settings) : std::vector{load_scenario("stroll", settings)};
    for (Scenario& scenario : chosen) {
      scenario.follow = follow.overriding(scenario.follow);
      scenario.drone.model = drone.value_or(scenario.drone.model);
      CameraPlan& plan = scenario.camera;
      plan = {camera.value_or(plan.model), fps.value_or(plan.fps), delay.value_or(plan.delay),
              drops.value_or(plan.drops)};
    }
    return chosen;
  }

  void show_built_in() const {
    Output output({});
    Table list{{"Scenario", "What happens"}};
    for (const auto& [name, text] : built_in_scenarios()) {
      list.push_back({name, load_scenario(name).description});
      if (names != std::vector<std::string>{name}) continue;
      output.write(text);
      return output.commit();
    }
    if (!names.empty())
      throw UsageError("--show takes one built-in scenario, or none to list them");
    for (const auto& row : list) output.write(fmt::format("{:<20}{}\n", row[0], row[1]));
    output.commit();
  }

  void serve() const {
    std::vector<link::Url> urls;
    urls.reserve(served.size());
    for (const std::string& text : served)
      urls.push_back(link::parse_url(text, link::Side::kDrone));
    if (names.size() > 1) throw UsageError("--serve takes one scenario");
    Scenario scenario = scenarios().front();
    scenario.camera.delay = delay.value_or(link::LinkOptions().camera_delay);
    link::serve(urls, scenario, asset_folders.load(Share::kHeldOut), seed, json);
  }

  void run() const {
    if (show) return show_built_in();
    if (!served.empty()) return serve();
    const FlightOptions options{perceiver.choice(), noise};
    if (noise > 0 && options.perceiver.name != kIdealSensing)
      throw UsageError("--noise goes with --tracker ideal");
    std::vector<fs::path> inputs(names.begin(), names.end());
    inputs.insert(inputs.end(), {follow.file, perceiver.tracker.settings.model});
    check_distinct({files.log, files.video, files.report}, inputs);
    const std::vector<Scenario> chosen = scenarios();
    const size_t each = seeds.value_or(suite ? kSuiteSeeds : 1);
    if (files.any() && chosen.size() * each > 1)
      throw UsageError("--log, --video and --report take a single flight");
    const Assets assets = asset_folders.load(Share::kHeldOut);

    const SuiteScores scores(chosen, seed, each, [&](const Scenario& scenario, uint64_t its_seed) {
      return files.any() ? fly_recorded(scenario, assets, its_seed, options, files)
                         : fly(scenario, assets, its_seed, options);
    });
    Output output({});
    output.write(json ? json_text(scores.json()) : to_text(scores.table()));
    output.commit();
  }
};

const Command command("sim", "Fly in the simulator, and score the flight", define<SimOptions>);

}  // namespace
}  // namespace tagalong::cli
