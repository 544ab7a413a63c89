#pragma once

#include <stdint.h>

#include "core/follow/guidance.hpp"
#include "core/follow/odometry.hpp"
#include "core/follow/people.hpp"
#include "core/follow/perceiver.hpp"
#include "core/follow/pilot.hpp"

namespace tagalong {

// Sightings and the drone's state in, velocity commands out. Its three inputs each come at their
// own rate, stamped on one clock, and it is used from one thread:
//
//   add_state(state)                        10 to 500 times a second, if there is any
//   add_frame(perceiver, frame)             or add_sighting(), as each arrives
//   tick(now)                               10 to 100 times a second, whatever else happens
//
// It needs no workspace, and init() forgets everything.
class Follower {
 public:
  Status init(const FollowSettings& settings);
  const FollowSettings& settings() const { return settings_; }

  void add_state(const DroneState& state);
  // One call for each frame, whether or not anybody is in it.
  void add_sighting(const Sighting& sighting, int64_t capture_us);
  // With the frame it notices a frozen picture, which otherwise only identical sightings show.
  void add_sighting(const Sighting& sighting, const Frame& frame);
  // Gives the frame its attitude, perceives it and adds the sighting.
  Sighting add_frame(Perceiver& perceiver, Frame frame);
  // The camera's, for a perceiver that runs elsewhere. False if it is not known for that time.
  bool attitude_at(int64_t time_us, Attitude& attitude) const;

  // Starts to follow, from a hover. Unless the last tick had a confirmed person and no fault, it
  // returns why not. It withdraws a request.
  [[nodiscard]] Reason engage();
  // Engages, once, at the first tick that allows it.
  void engage_when_ready();
  // Hovers from the next tick on, and forgets every person and goal.
  void disengage();
  // For a change of person: it stays engaged, and hovers until the next is confirmed.
  void drop_person();

  // There is always a command, and it is within the limits.
  Guidance tick(int64_t now_us);

  // For recordings: ticks at the time of the last frame, and engages whenever it can.
  Guidance tick_with_frame();
  Guidance update(const Sighting& sighting, int64_t time_us) {
    add_sighting(sighting, time_us);
    return tick_with_frame();
  }

 private:
  enum class Engagement { kOff, kWaiting, kOn };

  void observe(const Sighting& sighting, int64_t capture_us, uint32_t fingerprint);
  Reason fault(int64_t now_us) const;
  Reason assess(int64_t now_us, Reason fault);
  void supervise(float elapsed);
  void describe(int64_t now_us, Situation& now) const;
  void forget();

  FollowSettings settings_;
  Odometry odometry_;
  People people_;
  Pilot pilot_;

  Engagement engagement_ = Engagement::kOff;
  FollowState state_ = FollowState::kSearching;
  Request request_ = Request::kNone;
  Reason request_reason_ = Reason::kNone;
  Reason obstacle_ = Reason::kNobody;  // to engaging, as of the last tick
  Reason verdict_ = Reason::kNobody;   // on the last frame
  bool wild_state_ = false;
  bool has_frame_ = false;
  bool has_ticked_ = false;
  int idle_ticks_ = 0;  // in a row, for which the clock did not advance
  uint32_t fingerprint_ = 0;
  int64_t offered_us_ = 0;  // the stamp of the last frame, even if it was refused
  int64_t frame_us_ = 0;
  int64_t changed_us_ = 0;  // when the picture last differed from the one before
  int64_t tick_us_ = 0;
  float lost_for_ = 0;  // s
  float low_for_ = 0;   // s
};

}  // namespace tagalong
