#include "host/io/interrupt.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace tagalong {
namespace {

std::array<std::atomic<const char*>, 32> unfinished;
std::atomic<int> graceful = 0;
std::atomic<bool> stopping = false;

void on_signal(int number) {
  if (number != SIGPIPE && graceful > 0 && !stopping.exchange(true)) return;
  for (const auto& slot : unfinished) {
    if (const char* path = slot) unlink(path);
  }
  (void)std::signal(number, SIG_DFL);
  (void)std::raise(number);
}

void replace_first(const char* from, const char* to) {
  for (auto& slot : unfinished) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

void handle_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) (void)std::signal(number, on_signal);
  // Past a file size limit, a write should fail as it does on a full disk.
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

GracefulStop::GracefulStop() { ++graceful; }
GracefulStop::~GracefulStop() { --graceful; }
bool stop_requested() { return stopping; }

void remove_on_interrupt(const std::filesystem::path& path) {
  replace_first(nullptr, path.c_str());
}
void forget_on_interrupt(const std::filesystem::path& path) {
  replace_first(path.c_str(), nullptr);
}

}  // namespace tagalong
