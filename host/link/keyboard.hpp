#pragma once

#include <termios.h>

#include <optional>
#include <string>

namespace tagalong::link {

// Keys from standard input as they are pressed. While one exists, a terminal neither echoes nor
// lets Ctrl-Z or Ctrl-S freeze the program; Ctrl-C works as ever.
class Keyboard {
 public:
  Keyboard();
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  // What was pressed since the last call, in lower case. It does not wait.
  std::string pressed();
  // False for a file, a background job, or once the input has ended.
  bool alive() const { return alive_; }

 private:
  std::optional<termios> saved_;
  bool alive_ = false;
};

}  // namespace tagalong::link
