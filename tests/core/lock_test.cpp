#include "core/trackers/lock.hpp"

#include <cmath>

#include "core/kernels/match.hpp"
#include "tests/core/tracker_fixture.hpp"
#include "tests/support/kernel_forms.hpp"

// What the lock does beyond adaptive_trackers_test.cpp. Its framer needs real people, and is tested
// in tests/host/lock_test.cpp.
namespace tagalong::test {
namespace {

Box moved(Box box, float x, float y = 0) {
  box.x += x;
  box.y += y;
  return box;
}

class LockTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(lock_.start(scene_.draw(kTarget), kTarget).ok());
    for (int i = 0; i < 5; ++i) ASSERT_TRUE(lock_.update(scene_.draw(kTarget, 2)).found);
  }

  // The scene with the target at `target`, and in front of it another pattern at `stranger`.
  GreyView with_stranger(const std::optional<Box>& target, const Box& stranger) {
    const GreyView front = other_.draw(stranger);
    return edited(scene_.draw(target, 2), [&](int x, int y, uint8_t pixel) {
      const bool covered = shared_area(stranger, {1.0F * x, 1.0F * y, 1, 1}) > 0.5F;
      return covered ? front.at(x, y) : pixel;
    });
  }

  template <class Edit>
  GreyView edited(GreyView image, Edit edit) {
    pixels_.clear();
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) pixels_.push_back(edit(x, y, image.at(x, y)));
    }
    image.data = pixels_.data();
    return image;
  }

  TrackerScene scene_;
  TrackerScene other_{128, 96, 7};
  std::vector<uint8_t> pixels_;
  std::unique_ptr<Owned> owned_ = own<Lock>(LockSettings{});
  Lock& lock_ = static_cast<Lock&>(owned_->tracker());
};

TEST_F(LockTest, StaysWithItsTargetWhileAStrangerCrosses) {
  Track track;
  for (int x = -36; x <= 36; x += 3) {
    track = lock_.update(with_stranger(kTarget, moved(kTarget, x, 2)));
    if (track.found) {
      EXPECT_GT(overlap(track.box, kTarget), 0.5F) << x;
    }
  }
  EXPECT_GT(overlap(track.box, kTarget), 0.8F);
}

TEST_F(LockTest, DoesNotTakeAStrangerWhoStandsWhereTheTargetWas) {
  for (int i = 0; i < repeats(40); ++i) {
    ASSERT_FALSE(lock_.update(with_stranger({}, kTarget)).found) << i;
  }
}

TEST_F(LockTest, KeepsItsConfidenceThroughJumpsInExposure) {
  for (const float gain : {0.4F, 1.4F, 0.6F}) {
    const Track track = lock_.update(edited(scene_.draw(kTarget, 2), [gain](int, int, int pixel) {
      return std::min(gain * pixel, 255.0F);
    }));
    EXPECT_GT(overlap(track.box, kTarget), 0.9F) << gain;
    EXPECT_GT(track.confidence, 0.8F) << gain;
  }
}

TEST_F(LockTest, LooksWhereTheCamerasTurnSendsIt) {
  lock_.shift_scene({NAN, 0});
  lock_.shift_scene({52, -20});
  const Box turned = moved(kTarget, 52, -20);
  EXPECT_GT(overlap(lock_.update(scene_.draw(turned)).box, turned), 0.85F);
  // A turn is not taken for the target's own speed.
  lock_.shift_scene({});
  EXPECT_GT(overlap(lock_.coast(scene_.draw(turned)), turned), 0.85F);
}

TEST_F(LockTest, TellsItsTargetFromAStrangerAnywhere) {
  const Box far{95, 50, 25, 40};
  const GreyView image = with_stranger(far, kTarget);
  EXPECT_GT(lock_.likeness(image, moved(far, 3, -3)), 0.6F);
  EXPECT_LT(lock_.likeness(image, kTarget), 0.4F);
  EXPECT_LT(lock_.likeness(image, {5, 50, 20, 32}), 0.3F);
  EXPECT_EQ(lock_.likeness(image, {NAN, 0, 9, 9}), 0);
}

TEST_F(LockTest, TakesDetectionsInPlaceOfSearching) {
  Box box = kTarget;
  for (int i = 0; i < 20; ++i) {
    box = moved(box, 2);
    const GreyView image = scene_.draw(box);
    lock_.coast(image);
    ASSERT_TRUE(lock_.correct(image, box).ok());
  }
  box = moved(box, 2);
  EXPECT_NEAR(lock_.coast(scene_.draw(box)).x, box.x, 0.7F);
  EXPECT_FALSE(lock_.correct(scene_.draw(box), {200, 0, 9, 9}).ok());
  EXPECT_GT(overlap(lock_.update(scene_.draw(box)).box, box), 0.85F);
}

TEST_F(LockTest, LearnsANewLookOnlyOnceCorrected) {
  const GreyView turned = with_stranger({}, kTarget);
  ASSERT_FALSE(lock_.update(turned).found);
  for (int i = 0; i < 12; ++i) lock_.learn(turned);
  EXPECT_LT(lock_.likeness(turned, kTarget), 0.4F);
  ASSERT_TRUE(lock_.correct(turned, kTarget).ok());
  for (int i = 0; i < 12; ++i) lock_.learn(turned);
  EXPECT_GT(lock_.likeness(turned, kTarget), 0.7F);
  EXPECT_GT(lock_.likeness(scene_.draw(kTarget), kTarget), 0.7F) << "it keeps the first look too";
}

TEST(Lock, KeepsNothingInScratchMemory) {
  std::vector<uint8_t> shared(Lock::scratch_bytes() + Arena::kAlignment);
  const network::Scratch scratch{Arena(shared.data(), shared.size()).take<uint8_t>(0)};
  LockSettings settings;
  settings.scratch = &scratch;
  const auto sharing = own<Lock>(settings);
  const auto alone = own<Lock>(LockSettings{});
  TrackerScene scene;
  ASSERT_TRUE(sharing->tracker().start(scene.draw(kTarget), kTarget).ok());
  ASSERT_TRUE(alone->tracker().start(scene.draw(kTarget), kTarget).ok());
  for (int i = 0; i < 12; ++i) {
    std::ranges::fill(shared, 37 * i);
    const GreyView image = i / 4 == 1 ? scene.draw({}) : scene.draw(moved(kTarget, i), 3);
    EXPECT_EQ(bits_of(sharing->tracker().update(image)), bits_of(alone->tracker().update(image)));
  }
}

TEST(Lock, CanKeepItsSize) {
  LockSettings settings;
  settings.estimate_scale = false;
  expect_fixed_size(own<Lock>(settings)->tracker());
}

TEST(Lock, RefusesTooLittleMemory) {
  EXPECT_EQ(refusal<Lock>(LockSettings{}), "the workspace is too small");
}

TEST(SceneMotion, MeasuresAPanToAFractionOfAPixel) {
  TrackerScene wall(220, 140);
  const GreyView whole = wall.draw({});
  std::vector<uint8_t> memory(3 * SceneMotion::kBytes);
  Arena arena(memory.data(), memory.size());
  SceneMotion motion;
  motion.reserve(arena, Arena(memory.data() + memory.size() / 2, memory.size() / 2));
  const auto seen_from = [&](int x, int y) {
    return motion.measure({whole.row(20 + y) + 30 + x, 160, 96, whole.stride});
  };
  for (const auto& [x, y] : {std::pair{0, 0}, {1, -3}, {-12, 7}, {9, 11}}) {
    motion.forget();
    EXPECT_EQ(seen_from(0, 0).x, 0);
    const Shift shift = seen_from(x, y);
    EXPECT_NEAR(shift.x, -x, 0.4F);
    EXPECT_NEAR(shift.y, -y, 0.4F);
  }
}

TEST(MatchKernels, MatchTheirDefinitions) {
  for_each_form([] {
    std::minstd_rand random(5);
    for (int size = 1; size <= 12; ++size) {
      const int rows = 13 - size;
      const int stride = 12 * size + 24;
      std::vector<int16_t> values((rows - 1) * stride + 12 * size);
      std::vector<int16_t> weights(12 * size * rows);
      for (int16_t& value : values) value = static_cast<int16_t>(random() % 257 - 128);
      for (int16_t& weight : weights) weight = static_cast<int16_t>(random() % 16384 - 8192);
      const kernels::Window window{values.data(), stride, 12 * size, rows};
      EXPECT_EQ(kernels::fast::window_dot(window, weights.data()),
                kernels::plain::window_dot(window, weights.data()));
      std::vector<uint8_t> bytes((rows - 1) * stride + 8 * size + 3);
      for (uint8_t& byte : bytes) byte = random() % 256;
      EXPECT_EQ(kernels::fast::difference(&bytes[0], &bytes[3], stride, 8 * size, rows),
                kernels::plain::difference(&bytes[0], &bytes[3], stride, 8 * size, rows));
    }
  });
}

}  // namespace
}  // namespace tagalong::test
