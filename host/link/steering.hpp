#pragma once

#include "core/follow/follower.hpp"
#include "host/link/autopilot.hpp"

namespace tagalong::link {

// Joins the follower to an autopilot, and decides when it may steer: the pilot's mode, the
// operator's keys and the follower's own requests all have a say. It has no thread, socket or
// clock.
class Steering {
 public:
  static constexpr double kLongestCommandGap = 0.05;  // s

  // It supplies the wiring's `add_state` itself.
  explicit Steering(Autopilot::Wiring wiring);
  Steering(const Steering&) = delete;
  Steering& operator=(const Steering&) = delete;

  Autopilot& autopilot() { return *autopilot_; }
  const Follower& follower() const { return follower_; }

  // Until this is called, it only listens.
  void begin() { begun_ = true; }
  // Space stops following, and F starts it. Other keys are the autopilot's.
  void press(char key, double time);
  // Sends the frame's command at once.
  Guidance see(const Sighting& sighting, const Frame& frame, double time);
  // At least 20 times a second.
  Guidance tick(double time) { return step(time, false); }
  // Stops following for good.
  void end(double time);
  // Whether the drone has not yet been told often enough to stop.
  bool stopping(double time) const { return time < stop_until_; }

 private:
  Guidance step(double time, bool urgent);
  void answer_request(const Guidance& guidance, const std::string& obstacle, double time);
  std::string describe(const Guidance& guidance, const std::string& obstacle) const;

  Follower follower_;
  Say say_;
  bool by_keys_;
  std::unique_ptr<Autopilot> autopilot_;

  bool begun_ = false;
  bool ended_ = false;
  bool wanted_;                            // by the operator
  std::optional<std::string> yielded_in_;  // the mode in which the follower gave up
  bool following_ = false;
  bool moving_ = false;
  Request request_ = Request::kNone;
  double sent_ = kNever;
  double stop_until_ = kNever;
  std::string said_;
  double said_at_ = kNever;
};

}  // namespace tagalong::link
