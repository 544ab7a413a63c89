#pragma once

#include <filesystem>

namespace tagalong {

// From here on, Ctrl-C and SIGTERM remove unfinished outputs before the process ends.
void handle_interrupts();

// While one exists, the first interrupt only sets stop_requested(), so that work on an endless
// source can end in good order. The second one ends the process.
class GracefulStop {
 public:
  GracefulStop();
  ~GracefulStop();
  GracefulStop(const GracefulStop&) = delete;
  GracefulStop& operator=(const GracefulStop&) = delete;
};
bool stop_requested();

// `path` must stay valid until it is forgotten.
void remove_on_interrupt(const std::filesystem::path& path);
void forget_on_interrupt(const std::filesystem::path& path);

}  // namespace tagalong
