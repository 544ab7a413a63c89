#include "host/link/keyboard.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "host/io/text.hpp"

namespace tagalong::link {

Keyboard::Keyboard() {
  termios mode{};
  if (tcgetattr(STDIN_FILENO, &mode) != 0) {
    struct stat input{};
    alive_ =
        fstat(STDIN_FILENO, &input) == 0 && (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode));
    return;
  }
  // Touching the terminal would suspend a background job.
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  if (foreground > 0 && foreground != getpgrp()) return;
  saved_ = mode;
  mode.c_lflag &= ~(ICANON | ECHO);
  mode.c_iflag &= ~IXON;
  mode.c_cc[VSUSP] = _POSIX_VDISABLE;
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  // Keys typed ahead were not meant for a drone.
  tcflush(STDIN_FILENO, TCIFLUSH);
  alive_ = tcsetattr(STDIN_FILENO, TCSANOW, &mode) == 0;
}

Keyboard::~Keyboard() {
  if (!saved_) return;
  tcflush(STDIN_FILENO, TCIFLUSH);
  tcsetattr(STDIN_FILENO, TCSANOW, &*saved_);
}

std::string Keyboard::pressed() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (!alive_ || poll(&input, 1, 0) <= 0) return {};
  std::array<char, 64> keys{};
  const ssize_t count = read(STDIN_FILENO, keys.data(), keys.size());
  if (count <= 0) {
    alive_ = count < 0 && (errno == EINTR || errno == EAGAIN);
    return {};
  }
  // Arrows and the like send an escape and then letters, which must not count as those keys.
  const std::string_view text(keys.data(), count);
  return lower_case(text.substr(0, text.find('\x1b')));
}

}  // namespace tagalong::link
