#include "host/cli/command.hpp"
#include "host/replay/recorder.hpp"
#include "host/sim/suite.hpp"

namespace tagalong::cli {
namespace {

constexpr const char* kScenario = "stroll";
constexpr uint64_t kSeed = 1;

struct DemoOptions {
  fs::path out = "demo";

  void declare(CLI::App& app) {
    app.add_option("--out", out, "The folder for the video, report and log");
  }

  void run() const {
    fs::create_directories(out);
    const FlightFiles files{out / "follow.jsonl", out / "follow.mp4", out / "report.html"};
    const SuiteScores scores(
        {load_scenario(kScenario)}, kSeed, 1, [&](const Scenario& scenario, uint64_t seed) {
          return fly_recorded(scenario, Assets(Share::kHeldOut), seed, {}, files);
        });
    fmt::print("{}\nThat flight was simulated. Watch {}, or open {}.\n", to_text(scores.table()),
               files.video, files.report);
  }
};

const Command command("demo", "Follow a person in the simulator, and write a video and a report",
                      define<DemoOptions>);

}  // namespace
}  // namespace tagalong::cli
