#include "host/io/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <indicators/progress_bar.hpp>

namespace tagalong {

using namespace std::chrono_literals;
namespace option = indicators::option;

Progress::Progress(std::string label, size_t total)
    : label_(std::move(label)),
      total_(total),
      next_report_(std::chrono::steady_clock::now() + 1s) {}

Progress::~Progress() {
  if (bar_) std::cerr << "\r\033[K";
}

void Progress::advance(std::string_view note) {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_report_) return;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  next_report_ = now + (on_terminal ? 100ms : 10s);
  const std::string count =
      total_ > 0 ? fmt::format("{}/{} {}", done_, total_, note) : fmt::format("{} {}", done_, note);
  if (!on_terminal) {
    fmt::print(stderr, "{}: {}\n", label_, count);
    return;
  }
  if (!bar_) {
    bar_ = std::make_unique<indicators::ProgressBar>(
        option::BarWidth{20}, option::PrefixText{label_ + ' '}, option::Stream{std::cerr},
        option::ShowRemainingTime{total_ > 0}, option::MaxProgress{total_ + 1});
  }
  bar_->set_option(option::PostfixText{count});
  bar_->set_progress(std::min(done_, total_));
}

}  // namespace tagalong
