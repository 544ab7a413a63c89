#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>

namespace tagalong::cli {

// Defining one at namespace scope adds it to the program. `path` is "track" or "eval detector".
// A group such as "eval" is a Command without a `define`.
struct Command {
  Command(std::string path, std::string summary, std::function<void(CLI::App&)> define = {});
};

// A command whose Options has `void declare(CLI::App&)` and `void run()`.
template <class Options>
void define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  options->declare(app);
  app.callback([options] { options->run(); });
}

// Runs the registered command that the arguments name, and returns the exit status.
int run_program(const std::string& name, const std::string& summary, int argc, char** argv);

// Replaces this process with tagalong-learn, run on the same arguments.
[[noreturn]] void hand_over();

}  // namespace tagalong::cli
