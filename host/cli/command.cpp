#include "host/cli/command.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <opencv2/core/utils/logger.hpp>

#include "host/io/error.hpp"
#include "host/io/interrupt.hpp"

namespace tagalong::cli {
namespace {

struct Entry {
  std::string summary;
  std::function<void(CLI::App&)> define;
};

// Sorted by path, which puts a group before its members.
std::map<std::string, Entry>& registry() {
  static std::map<std::string, Entry> entries;
  return entries;
}

char** program_arguments = nullptr;

void add_commands(CLI::App& app) {
  for (const auto& [path, entry] : registry()) {
    const size_t space = path.find(' ');
    CLI::App* parent =
        space == std::string::npos ? &app : app.get_subcommand(path.substr(0, space));
    CLI::App* command = parent->add_subcommand(path.substr(space + 1), entry.summary);
    command->require_subcommand(entry.define ? 0 : 1);
    if (entry.define) entry.define(*command);
  }
}

}  // namespace

Command::Command(std::string path, std::string summary, std::function<void(CLI::App&)> define) {
  registry().emplace(std::move(path), Entry{std::move(summary), std::move(define)});
}

int run_program(const std::string& name, const std::string& summary, int argc, char** argv) {
  program_arguments = argv;
  // Failures are reported once, in our words.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);
  handle_interrupts();

  CLI::App app(summary, name);
  app.set_version_flag("--version", name + " " TAGALONG_VERSION);
  app.option_defaults()->always_capture_default();
  app.require_subcommand(0, 1);
  add_commands(app);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw UsageError("name a command\n\n{}", app.help());
    if (std::fflush(stdout) != 0) throw Error("standard output: {}", std::strerror(errno));
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}

void hand_over() {
  const auto program =
      std::filesystem::canonical("/proc/self/exe").parent_path() / "tagalong-learn";
  execv(program.c_str(), program_arguments);
  throw Error(
      "{}: {}; this command needs it. pip leaves it out, with LibTorch and ONNX Runtime: use ./run "
      "in a checkout",
      program.string(), std::strerror(errno));
}

}  // namespace tagalong::cli
