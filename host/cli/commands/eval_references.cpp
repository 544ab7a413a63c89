#include "host/cli/asset_options.hpp"
#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/cli/perceiver_options.hpp"
#include "host/io/files.hpp"
#include "host/io/json_text.hpp"
#include "host/io/progress.hpp"
#include "host/synth/references.hpp"

namespace tagalong::cli {
namespace {

struct ReferenceOptions {
  PerceiverOptions perceiver;
  AssetOptions assets;
  std::string camera = "bebop";
  uint64_t seed = 1;
  size_t repeats = 5;
  bool json = false;
  fs::path report;

  void declare(CLI::App& app) {
    perceiver.declare(app);
    app.remove_option(app.get_option("--box"));
    add_simulated_camera_option(app, camera);
    assets.declare(app);
    app.add_option("--seed", seed, "Of the first room and person")->check(between(0, 1e15));
    app.add_option("--repeats", repeats, "Each with another room and person")
        ->check(between(1, 1000));
    app.add_flag("--json", json, "Print every reading as JSON");
    app.add_option("--report", report, "An HTML page with box plots");
  }

  void run() const {
    const PerceiverChoice choice = perceiver.choice();
    check_distinct({report}, {perceiver.tracker.settings.model});
    const Assets held_out = assets.load(Share::kHeldOut);
    std::optional<Output> page;
    if (!report.empty()) page.emplace(report);
    ReferenceTests tests;
    Progress progress("references", repeats);
    for (size_t i = 0; i < repeats; ++i) {
      tests.repeat(held_out, seed + i, camera, choice);
      progress.advance("repeats");
    }
    if (page) {
      Report html("Bearing and range");
      html.paragraph(
          fmt::format("Simulated: the {} tracker and the {} camera, with {} people in as many "
                      "rooms. Boxes show "
                      "the extremes, quartiles and median, and the dashed line the truth.",
                      choice.name, camera, repeats));
      tests.add_to(html);
      page->write(html.html());
      page->commit();
    }
    fmt::print("{}", json ? json_text(tests.json()) : tests.text());
  }
};

const Command command("eval references", "Measure bearing and range on rendered people",
                      define<ReferenceOptions>);

}  // namespace
}  // namespace tagalong::cli
