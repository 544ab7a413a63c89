#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "host/io/interrupt.hpp"
#include "host/link/channel.hpp"
#include "host/link/keyboard.hpp"
#include "host/link/steering.hpp"

namespace tagalong::link {

// A Steering in real time, on a real channel. The control tick, the keys and Ctrl-C have a thread
// of their own that never waits for a frame, a file or the terminal. However the session ends, the
// drone is told to stop.
class Session {
 public:
  // Where a platform calls for it, this first warns the operator and waits for Enter.
  Session(const Url& url, const FollowSettings& settings, bool dry_run);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Calls `use(Steering&, double time)`, which must be brief, with the other threads kept out.
  template <class Use>
  auto with(Use use) {
    const std::scoped_lock lock(mutex_);
    return use(steering_, now());
  }

  // Until the drone has been heard. Throws if it is not, and returns false on Ctrl-C.
  bool wait_for_drone();
  // Prints what the other threads had to say. False once the operator has asked to end.
  bool attend();

 private:
  void ask_consent();
  void say(const std::string& words);
  void control();
  void stay_while_unpiloted();

  Url url_;
  bool dry_run_;
  GracefulStop graceful_;
  Keyboard keyboard_;
  std::mutex mutex_;
  std::deque<std::string> unsaid_;
  Steering steering_;
  bool keys_lost_ = false;
  Channel* line_ = nullptr;  // null from when `channel_` begins to close
  std::unique_ptr<Channel> channel_;
  std::jthread thread_;
};

}  // namespace tagalong::link
