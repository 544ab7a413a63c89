#pragma once

#include "core/follow/guidance.hpp"
#include "core/follow/odometry.hpp"
#include "core/follow/perceiver.hpp"
#include "core/follow/walk_filter.hpp"

namespace tagalong {

// Somebody seen lately, in the odometry frame.
struct Person {
  WalkFilter filter;  // as of `seen_us`
  int64_t seen_us = 0;
  int64_t sure_us = 0;
  float height = 0;        // m, of the head
  Vector2 heading;         // 0 until they have walked or shown which way they face
  float overestimate = 1;  // they may be this many times nearer than they seem
  int sightings = 0;       // 0 marks a free place
  int sure_sightings = 0;
  int run = 0;  // frames in a row in which the perceiver took them for the one to follow

  Vector2 place_at(int64_t time_us) const;
};

// Keeps everyone in view apart, and decides which of them is followed.
class People {
 public:
  static constexpr int kCapacity = kMaxOthers + 2;
  static constexpr float kMemory = 2;        // s that somebody unseen is still steered round
  static constexpr float kLongestDoubt = 5;  // s of doubtful sightings before the person is lost

  // Where the camera was. Without `steady`, its attitude is unknown and the world seems to swing.
  struct Viewpoint {
    int64_t time_us;
    Odometry::Pose pose;
    bool steady;
    float camera_pitch;
  };

  // Returns kNone if the sighting was of the person followed, and otherwise what it was.
  Reason observe(const Sighting& sighting, const Viewpoint& from, int confirm_frames);
  // From here on the person must be confirmed again.
  void unlock();
  void clear();

  bool locked() const { return locked_; }
  // The person who is or was last followed, or null.
  const Person* target() const { return target_ < 0 ? nullptr : &people_[target_]; }
  const Person* begin() const { return people_; }
  const Person* end() const { return people_ + kCapacity; }

 private:
  struct Head;

  int assign(const Head& head, const Viewpoint& from, bool may_be_target);
  Reason judge(int index, const Viewpoint& from, int confirm_frames);

  Person people_[kCapacity];
  int target_ = -1;
  bool locked_ = false;
};

}  // namespace tagalong
