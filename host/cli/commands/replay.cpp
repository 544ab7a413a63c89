#include <map>

#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/progress.hpp"
#include "host/replay/drawings.hpp"
#include "host/replay/flight_report.hpp"

namespace tagalong::cli {
namespace {

std::vector<Still> stills_from(const SourceOptions& options, const std::vector<LogEntry>& entries) {
  std::map<double, size_t> wanted;  // entries, by their frame
  for (const LogEntry* entry : at_most(kMostStills, entries)) {
    if (entry->frame >= 0) wanted.emplace(entry->frame, entry - entries.data());
  }
  Source source(options);
  if (source.live()) throw UsageError("{}: a live source cannot show a past flight", options.name);
  std::vector<Still> stills;
  Progress progress("replay", source.length());
  while (stills.size() < wanted.size()) {
    const std::optional<Capture> capture = source.next();
    if (!capture)
      throw Error("{}: it lacks frames that the log has, up to {}", options.name,
                  wanted.rbegin()->first);
    if (const auto found = wanted.find(capture->index); found != wanted.end()) {
      stills.emplace_back(found->second, capture->frame.image);
    }
    progress.advance("frames");
  }
  return stills;
}

struct ReplayOptions {
  fs::path log;
  SourceOptions source;
  fs::path report;

  void declare(CLI::App& app) {
    app.add_option("LOG", log, "From `follow --log` or `sim --log`")->required();
    add_source_options(app, source);
    app.get_option("SOURCE")->required(false)->description(
        "The footage that was followed, for the drone's view");
    app.add_option("--report", report, "The HTML page to write")->required();
  }

  void run() const {
    check_distinct({report}, {log, source.name});
    FlightStory story{"Flight log: " + log.filename().native(), read_flight_log(log)};
    for (const std::string& note : story.log.notes) fmt::print(stderr, "{}: {}\n", log, note);
    Output page(report);
    if (!source.name.empty()) story.stills = stills_from(source, story.log.entries);
    page.write(flight_report(std::move(story)));
    page.commit();
  }
};

const Command command("replay", "Turn a flight's log into a page that plays it back",
                      define<ReplayOptions>);

}  // namespace
}  // namespace tagalong::cli
