#include <fmt/format.h>

#include <map>
#include <opencv2/core.hpp>

#include "bench/benchmark.hpp"
#include "host/cli/command.hpp"
#include "host/io/error.hpp"
#include "host/report/report.hpp"

namespace tagalong::bench {
namespace {

using Suite = std::map<std::string, std::function<Figures()>>;

std::map<std::string, Suite>& suites() {
  static std::map<std::string, Suite> all;
  return all;
}

std::string cell(const Figures& value) {
  if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// Plain figures go one to a line, and nested ones into a table with a row for each contender.
std::string describe(const Figures& figures) {
  std::string lines;
  Table table{{""}};
  for (const auto& [name, value] : figures.items()) {
    if (!value.is_object()) {
      lines += fmt::format("{}: {}\n", name, cell(value));
      continue;
    }
    table.push_back({name});
    for (const auto& [key, figure] : value.items()) {
      const size_t column = std::ranges::find(table[0], key) - table[0].begin();
      if (column == table[0].size()) table[0].push_back(key);
      table.back().resize(table[0].size());
      table.back()[column] = cell(figure);
    }
  }
  return table.size() > 1 ? lines + to_text(table) : lines;
}

struct SuiteOptions {
  std::string suite;
  std::vector<std::string> only;
  bool json = false;

  void declare(CLI::App& app) {
    suite = app.get_name();
    app.add_option("NAME", only, "Run only these")->check(CLI::IsMember(suites()[suite]));
    app.add_flag("--json", json, "Print one JSON object");
  }

  void run() const {
    cv::setNumThreads(1);
    Figures all = Figures::object();
    for (const auto& [name, measure] : suites()[suite]) {
      if (!only.empty() && std::ranges::count(only, name) == 0) continue;
      all[name] = measure();
      if (!json) fmt::print("== {} {}\n{}\n", suite, name, describe(all[name]));
    }
    if (json) fmt::print("{}\n", all.dump(2));
  }
};

const cli::Command mcu("mcu", "Emulated Cortex-M4 instructions and memory",
                       cli::define<SuiteOptions>);
const cli::Command host("host", "This machine, one thread, beside peers (the default)",
                        cli::define<SuiteOptions>);
const cli::Command train("train", "Training and augmentation beside Python",
                         cli::define<SuiteOptions>);

}  // namespace

Benchmark::Benchmark(const std::string& suite, const std::string& name,
                     std::function<Figures()> measure) {
  suites()[suite][name] = std::move(measure);
}

}  // namespace tagalong::bench

int main(int argc, char** argv) {
  std::vector<char*> arguments(argv, argv + argc + 1);
  std::string default_suite = "host";
  if (argc == 1 || argv[1] == std::string_view("--json")) {
    arguments.insert(arguments.begin() + 1, default_suite.data());
  }
  return tagalong::cli::run_program("tagalong-bench", "Benchmarks beside their peers",
                                    static_cast<int>(arguments.size()) - 1, arguments.data());
}
