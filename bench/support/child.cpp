#include "bench/support/child.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong::bench {

pid_t start_process(const std::vector<std::string>& command, const fs::path& folder,
                    const fs::path& input, const Scratch& streams) {
  const fs::path out = streams / "out";
  const fs::path err = streams / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY | O_NOCTTY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return error == 0 ? child : -1;
}

int exit_status(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

Terminal::Terminal() : file_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
  if (file_ < 0 || grantpt(file_) != 0 || unlockpt(file_) != 0)
    throw Error("no pseudo-terminal: {}", std::strerror(errno));
}

Terminal::~Terminal() { close(file_); }

std::string Terminal::device() const { return ptsname(file_); }

void Terminal::write(std::string_view bytes) const {
  // Like a wire, it loses what nobody reads.
  [[maybe_unused]] const ssize_t written = ::write(file_, bytes.data(), bytes.size());
}

std::string Terminal::read() const {
  std::array<char, 4096> bytes{};
  const ssize_t count = ::read(file_, bytes.data(), bytes.size());
  return {bytes.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

Child::Child(const std::vector<std::string>& command)
    : id_(start_process(command, ".", keyboard_.device(), streams_)) {
  if (id_ < 0) throw Error("{}: {}", command[0], std::strerror(errno));
}

Child::~Child() {
  signal(SIGKILL);
  status();
}

void Child::signal(int number) const {
  if (status_ < 0) kill(id_, number);
}

bool Child::running() {
  int status = 0;
  if (status_ < 0 && waitpid(id_, &status, WNOHANG) == id_) status_ = exit_status(status);
  return status_ < 0;
}

int Child::status() {
  eventually([&] { return !running(); });
  return status_;
}

std::string Child::out() const { return read_file(streams_ / "out", 256 * kMiB); }
std::string Child::err() const { return read_file(streams_ / "err", 256 * kMiB); }

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  for (; !condition(); std::this_thread::sleep_for(20ms)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

std::string free_address() {
  for (int attempt = 0; attempt < 100; ++attempt) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    auto* name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int stream = socket(AF_INET, SOCK_STREAM, 0);
    const int datagrams = socket(AF_INET, SOCK_DGRAM, 0);
    const bool free = bind(stream, name, size) == 0 && getsockname(stream, name, &size) == 0 &&
                      bind(datagrams, name, size) == 0;
    close(stream);
    close(datagrams);
    if (free) return fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
  }
  throw Error("no free port on loopback");
}

}  // namespace tagalong::bench
