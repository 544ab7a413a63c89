#pragma once

#include "core/trackers/lock_framing.hpp"
#include "core/trackers/lock_look.hpp"
#include "core/trackers/lock_scene.hpp"
#include "core/trackers/tracker.hpp"

namespace tagalong {

struct LockSettings {
  bool estimate_scale = true;  // false changes the size only in correct()
  // Lock::scratch_bytes() that others may use between calls. Without it the lock takes its own.
  const network::Scratch* scratch = nullptr;
};

// Follows whatever is in a box, says when it is gone, and finds it again. See docs/lock.md.
//
// Beside a detector, each frame takes shift_scene() if the camera's turn is known, and then either
// update() or coast(). The other calls may follow in any number.
class Lock : public Tracker {
 public:
  static size_t scratch_bytes();
  Status init(const LockSettings& settings, Arena& arena);

  // A box that holds a whole body or a head is kept fitted to it by the framer.
  Status start(const GreyView& image, const Box& box) override;
  // For a box that a detector will correct.
  Status start_unframed(const GreyView& image, const Box& box);
  Track update(const GreyView& image) override;

  // How far the camera's turn moved the picture since the last frame. It replaces the lock's own
  // measurement for this frame.
  void shift_scene(const Shift& shift);
  // Passes a frame without searching it, and returns where the target should be.
  Box coast(const GreyView& image);
  // How much whoever is in `box`, or just beside it, looks like the target: 0..1.
  float likeness(const GreyView& image, const Box& box);
  // Takes `box` as the target's, which ends a loss. Refuses what start() would.
  Status correct(const GreyView& image, const Box& box);
  // Learns the target where it now is, unless it is lost. update() does this by itself.
  void learn(const GreyView& image);

 private:
  using Match = LockLook::Match;

  size_t lay_out(Arena& kept, Arena& scratch, network::Scratch& passing);
  Expectation predict(const GreyView& image);
  Match search(const GreyView& image, const Expectation& expected);
  Box fit(const GreyView& image, Box box, bool doubtful);
  void move_to(const GreyView& image, const Box& found, const Box& fitted, float trust);

  LockSettings settings_;
  bool ready_ = false;
  LockLook look_;
  Framer framer_;
  SceneMotion scene_;
  struct State {
    bool started = false;
    Box box;
    Shift velocity;        // a frame, against the scene
    bool shifted = false;  // for the coming frame
    bool coasted = false;  // through this one
    float usual_score = 0;
    int frames = 0;
    int frames_lost = 0;
    uint32_t windows_swept = 0;
    float quality = 1;  // of the recent matches
    Framing framing;
  } state_;
};

}  // namespace tagalong
