#include "host/cli/command.hpp"
#include "host/cli/learning_commands.hpp"

namespace tagalong::cli {
namespace {

const bool registered = [] {
  for (const auto& [name, summary] : kLearningCommands) {
    const Command command(
        name, summary, [](CLI::App& app) { app.preparse_callback([](size_t) { hand_over(); }); });
  }
  return true;
}();

}  // namespace
}  // namespace tagalong::cli
