#pragma once

#include <sys/types.h>

#include <functional>

#include "bench/support/process.hpp"

namespace tagalong::bench {

// Starts a program that reads `input`, and writes to "out" and "err" in `streams`. Returns its
// process id, or -1 and sets errno.
pid_t start_process(const std::vector<std::string>& command, const std::filesystem::path& folder,
                    const std::filesystem::path& input, const Scratch& streams);
// As in Outcome, from what waitpid() gives.
int exit_status(int wait_status);

// A pseudo-terminal's far end, for a keyboard or a serial line.
class Terminal {
 public:
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  std::string device() const;
  void write(std::string_view bytes) const;
  // What has come so far. It does not wait.
  std::string read() const;

 private:
  int file_;
};

// A program that runs beside this one, with a keyboard. It is killed with the object.
class Child {
 public:
  explicit Child(const std::vector<std::string>& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  pid_t id() const { return id_; }
  void press(std::string_view keys) const { keyboard_.write(keys); }
  void signal(int number) const;
  bool running();
  // Waits for it to end. -1 if it does not.
  int status();
  // So far.
  std::string out() const;
  std::string err() const;

 private:
  Scratch streams_;
  Terminal keyboard_;
  pid_t id_ = 0;
  int status_ = -1;
};

// Whether `condition` comes true within two minutes, which is long enough for a busy machine.
bool eventually(const std::function<bool()>& condition);

// "127.0.0.1:PORT", which neither TCP nor UDP used a moment ago.
std::string free_address();

}  // namespace tagalong::bench
