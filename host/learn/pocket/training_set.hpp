#pragma once

#include <functional>
#include <optional>
#include <span>

#include "host/learn/augment/backgrounds.hpp"
#include "host/learn/pocket/examples.hpp"

namespace tagalong::learn {

// What a detector is trained from.
struct PocketData {
  std::vector<Example> own;        // the user's labelled frames, in recording order
  std::vector<Example> strangers;  // photos of other people
  std::optional<Backgrounds> backgrounds;
};

// One side of the split between training and validation. It borrows from a PocketData.
struct PocketPart {
  std::vector<const Example*> own;
  std::vector<const Example*> strangers;
  std::vector<cv::Mat> backgrounds;
};

enum class Side { kTraining, kValidation, kBoth };

// Validation takes 3 of 15 unbroken runs, since neighbouring frames are nearly the same picture.
PocketPart part_of(const PocketData& data, Side side);

// `example` mirrored, cropped, lit and blurred anew. Where it has a mask and there are backgrounds,
// its own is usually swapped for one of them.
Example vary(const Example& example, std::span<const cv::Mat> backgrounds, cv::RNG& random);

// What a camera sees from too near: part of `example` enlarged, with no head in it.
Example close_up(const Example& example, cv::RNG& random);

// An endless, seeded supply of variations on a part's pictures.
class SceneSupply {
 public:
  SceneSupply(PocketPart part, uint64_t seed) : part_(std::move(part)), random_(seed + 1) {}

  // Each own person `copies` times, and each stranger a quarter as often.
  void each_person(int copies, const std::function<void(const Example&, const Box&)>& visit);
  // Every picture once, backgrounds too, and a close-up of each.
  void each_scene(const std::function<void(const Example&)>& visit);

  cv::RNG& random() { return random_; }

 private:
  PocketPart part_;
  cv::RNG random_;
};

}  // namespace tagalong::learn
