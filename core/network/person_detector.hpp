#pragma once

#include "core/follow/perceiver.hpp"
#include "core/network/engine.hpp"
#include "core/network/marks.hpp"
#include "core/network/person_model.hpp"

namespace tagalong::network {

struct DetectorSettings {
  float person_height = kNominalHeight;  // m, 0.8..2.3; range is in proportion to it
  ParallelFor parallel = {};
  const Scratch* scratch = nullptr;  // of PersonDetector::scratch_bytes(); by default its own
};

constexpr float kSureEvidence = 4;

// In the frame's pixels, the likeliest first.
struct Marks {
  static constexpr int kMost = 8;

  const Mark* begin() const { return list; }
  const Mark* end() const { return list + count; }
  // Of two marks on one person the likelier stays, and so do the likeliest kMost.
  void add(const Mark& mark);

  int count = 0;
  Mark list[kMost];
};

// Marks everyone in a frame of any size, from any calibrated camera, with no memory of the last.
// Frames must have the size of the camera; others hold nobody.
class PersonDetector : public Perceiver {
 public:
  static size_t scratch_bytes(const PersonModel& model, const Camera& camera,
                              const DetectorSettings& settings);
  Status init(const PersonModel& model, const Camera& camera, const DetectorSettings& settings,
              Arena& arena);

  // One run of the finder: every place that may hold a person.
  Marks propose(const GreyView& image);
  // One run of the refiner, on a guess within about 0.25 m and 30% in scale. Its evidence is the
  // refiner's alone. Mirroring gives a second opinion.
  Mark refine(const GreyView& image, const Mark& guess, bool mirrored = false);
  // The finder and at most three runs of the refiner: the people who are more likely than not.
  Marks detect(const GreyView& image);

  Vector3 position_of(const Mark& mark) const;
  Sighting sighting_of(const Mark& mark) const;
  // The nearest person, with the rest as others.
  Sighting perceive(const Frame& frame) override;

 private:
  bool takes(const GreyView& image) const;

  PersonModel model_;
  Camera camera_;
  float person_height_ = 0;

  Engine finder_;
  Engine refiner_;
  int width_ = 0;  // of the finder's input
  int height_ = 0;
};

}  // namespace tagalong::network
