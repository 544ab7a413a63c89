#include "core/trackers/lock_framing.hpp"

namespace tagalong {
namespace {

constexpr float kLeastPresence = 0.3F;
constexpr float kClearAbove = 0.9F;
constexpr float kPresenceRate = 0.01F;
// Of the first disagreement, this share is taken as meant and the rest as the error of one frame.
constexpr float kHabitKept = 0.4F;
constexpr float kUsualError = 0.12F;  // at which the gains below hold
constexpr float kPlaceGain = 0.5F;
constexpr float kSizeGain = 0.2F;
constexpr float kShapeGain = 0.1F;

}  // namespace

void Framing::start(Framer& framer, const GreyView& image, const Box& box) {
  *this = {};
  framer.look(image, box);
  const bool head = framer.opinion(Framer::kHead).presence > framer.opinion(Framer::kBody).presence;
  kind_ = head ? Framer::kHead : Framer::kBody;
  const Framer::Opinion first = framer.opinion(kind_);
  active_ = first.presence > kLeastPresence;
  if (!active_) return;
  presence_ = usual_presence_ = first.presence;
  habit_ = {kHabitKept * first.change.x, kHabitKept * first.change.y,
            kHabitKept * first.change.width, kHabitKept * first.change.height};
}

Box Framing::fitted(Framer& framer, const GreyView& image, const Box& box) {
  framer.look(image, box);
  const Framer::Opinion opinion = framer.opinion(kind_);
  presence_ = opinion.presence;
  const auto trust = [this](float error) {
    const float unusual = error / kUsualError;
    return 2 * presence_ / (1 + unusual * unusual);
  };
  const float across = trust(opinion.error_across);
  const float down = trust(opinion.error_down);
  const float wider = across * (opinion.change.width - habit_.width);
  const float taller = down * (opinion.change.height - habit_.height);
  const float larger = (wider + 2 * taller) / 3;  // a width changes with every step
  return BoxChange{kPlaceGain * across * (opinion.change.x - habit_.x),
                   kPlaceGain * down * (opinion.change.y - habit_.y),
                   kSizeGain * larger + kShapeGain * (wider - larger),
                   kSizeGain * larger + kShapeGain * (taller - larger)}
      .applied_to(box);
}

void Framing::accept() {
  usual_presence_ += kPresenceRate * (presence_ - usual_presence_);
  usual_presence_ = math::max<float>(usual_presence_, kLeastPresence);
}

bool Framing::clear() const { return active_ && presence_ > kClearAbove; }

}  // namespace tagalong
