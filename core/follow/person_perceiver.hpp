#pragma once

#include "core/follow/box_perceiver.hpp"
#include "core/follow/crowd.hpp"
#include "core/network/person_detector.hpp"
#include "core/trackers/lock.hpp"
#include "core/trackers/outfit.hpp"

namespace tagalong {

struct PersonSettings {
  // Later than the follower gives up, so that a drone that is still engaged never changes person.
  static constexpr float forget_time(float lost_timeout) { return lost_timeout + 2; }

  float person_height = network::kNominalHeight;  // m
  float forget_after = forget_time(15);  // s without the person, after which anyone may be picked
  RangeSettings range = {};              // of a given box; its stereo rig serves detections too
  bool range_is_given = false;  // whether `range` knows a given box better than the network does
  network::ParallelFor parallel = {};
};

// Picks the nearest person, stays on them, and says when they are gone. See docs/person.md.
class PersonPerceiver : public BoxTaker {
 public:
  Status init(const network::PersonModel& model, const Camera& camera,
              const PersonSettings& settings, Arena& arena);

  // Follows this box from now on, whatever it holds.
  Status start(const GreyView& image, const Box& box) override;
  Sighting perceive(const Frame& frame) override;

 private:
  using Mark = network::Mark;
  enum class Phase { kSearching, kFollowing, kFollowingBox };

  void begin_frame(const Frame& frame);
  void turn_with(const Attitude& attitude);
  bool spend(float cost);
  Sighting follow_box(const Frame& frame);
  Sighting follow_person(const Frame& frame);

  bool continues(const GreyView& image, const Mark& guess, const Mark& mark) const;
  void survey(const GreyView& image, bool holding);
  void check(const GreyView& image, Bystander& bystander);
  Bystander* true_owner();
  Bystander* better_match();
  Bystander* pick_from_crowd();
  void hold(const GreyView& image, const Mark& mark);
  Sighting sighting_of(const Frame& frame, const Mark& mark, float confidence);

  Camera camera_;
  PersonSettings settings_;
  network::PersonDetector detector_;
  Lock lock_;
  BoxPerceiver box_perceiver_;
  struct State {
    float support() const {
      return 0.7F * math::max(finder_support, refiner_support) +
             0.3F * math::min(finder_support, refiner_support);
    }

    Phase phase = Phase::kSearching;
    float credit = 0;
    bool has_frame = false;
    int64_t time_us = 0;
    bool has_attitude = false;
    Attitude attitude;
    float lean = 0;           // as Outfit takes it
    int since_survey = 1000;  // frames, like the counts below

    Crowd crowd;
    bool surveyed = false;     // in this frame
    Mark person;               // as last seen, turned with the camera since
    float finder_support = 0;  // each network's evidence for them, smoothed
    float refiner_support = 0;
    float finder_growth = 0;  // the logarithm of the finder's scale over that of `person`
    Wardrobe wardrobe;
    float difference = 0;  // of whoever is held, from the wardrobe
    int alone = 1000;      // frames since somebody stood near them
    int held = 0;          // frames with a detection, up to a limit
    int undetected = 0;
    int unlearnt = 0;
    bool mirrored = false;
    bool locked = false;     // whether the lock has started on them
    float lost_for = 0;      // s
    float range_factor = 0;  // the network's range over a given box's; 0 until they have met
  } state_;
};

}  // namespace tagalong
