#include "host/learn/augment/augmenter.hpp"

#include "host/io/error.hpp"
#include "host/io/images.hpp"
#include "host/learn/augment/pixel_steps.hpp"
#include "host/pose/random.hpp"

namespace tagalong {
namespace {

enum Stream : uint64_t { kFrameChoice, kSteps };

}  // namespace

Augmenter::Augmenter(PoseSet frames, std::shared_ptr<const Backgrounds> backgrounds,
                     const AugmentSettings& settings, uint64_t seed)
    : frames_(std::move(frames)),
      backgrounds_(std::move(backgrounds)),
      settings_(settings),
      seed_(seed) {
  if (frames_.empty()) throw Error("there are no frames to augment");
}

PoseLabel Augmenter::sample(uint64_t epoch, uint64_t index, uint8_t* out) const {
  cv::RNG random = random_for({seed_, epoch, index, kFrameChoice});
  return sample_of(random(static_cast<unsigned>(frames_.size())), epoch, index, out);
}

// Only the 96 rows that the pitch crop keeps are composited, which gives the same picture.
PoseLabel Augmenter::sample_of(size_t frame, uint64_t epoch, uint64_t index, uint8_t* out) const {
  const PoseFrame& source = frames_.at(frame);
  cv::RNG random = random_for({seed_, epoch, index, kSteps});
  const Look look = draw_look(random);
  const int spare_rows = source.image.rows - kPoseHeight;
  const int random_top = static_cast<int>(random(spare_rows + 1));
  const int top = settings_.pitch ? random_top : spare_rows / 2;
  const uint8_t* image = source.image.ptr(top);
  if (backgrounds_ && source.mask && random.uniform(0.0, 1.0) < settings_.background_share) {
    alignas(64) std::array<uint8_t, kSampleBytes + PackedMask::kSlack> mask;
    const cv::Mat room = backgrounds_->pick({kPoseWidth, kPoseHeight}, random);
    source.mask->unpack(top, kPoseHeight, mask.data());
    pixel_steps::composite({image, kPoseWidth, kPoseHeight, kPoseWidth},
                           {mask.data(), kPoseWidth, kPoseHeight, kPoseWidth}, view_of(room), out);
    image = out;
  }
  pixel_steps::apply_look(look, image, out);
  return look.mirror ? mirrored(source.record.label) : source.record.label;
}

// The ranges and chances are those of Frontnet's authors, who give none for noise or for the
// vignette's strength.
Look Augmenter::draw_look(cv::RNG& random) const {
  const auto half_the_time = [&random] { return random.uniform(0.0F, 1.0F) < 0.5F; };
  Look look;
  if (half_the_time()) look.exposure = random.uniform(0.7F, 2.0F);
  if (half_the_time()) {
    look.gamma = random.uniform(0.4F, 2.0F);
  } else if (half_the_time()) {
    look.range_low = random.uniform(0.0F, 0.2F);
    look.range = random.uniform(0.7F, 0.9F);
  }
  look.blur = half_the_time();
  if (half_the_time()) look.noise = random.uniform(0.0F, 10.0F);
  look.noise_seed = random_for({random.next()}).state;
  if (!settings_.photometric) look = {};
  look.vignette = static_cast<float>(settings_.vignette) * random.uniform(0.0F, 1.0F);
  look.vignette_sigma = random.uniform(25.0F, 50.0F);
  look.mirror = half_the_time() && settings_.mirror;
  return look;
}

}  // namespace tagalong
