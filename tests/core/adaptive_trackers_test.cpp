#include <gtest/gtest.h>

#include <cmath>
#include <memory>

#include "core/trackers/kcf.hpp"
#include "core/trackers/lock.hpp"
#include "core/trackers/struck.hpp"
#include "tests/core/tracker_fixture.hpp"

#ifdef __SANITIZE_ADDRESS__
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                                         void (*)(const volatile void*));
#endif

// What KCF, Struck and the lock must all do, much of it taken from bug reports against other
// trackers.
namespace tagalong::test {
namespace {

struct Maker {
  const char* name;
  std::unique_ptr<Owned> (*make)();
  friend void PrintTo(const Maker& maker, std::ostream* out) {  // NOLINT: GoogleTest's name
    *out << maker.name;
  }
};

// The framer takes the drawn pattern for a person, and would refit the box by a pixel or so.
struct UnframedLock : Lock {
  Status start(const GreyView& image, const Box& box) override {
    return start_unframed(image, box);
  }
};

class Adaptive : public testing::TestWithParam<Maker> {
 protected:
  void start(const GreyView& image, const Box& box) {
    ASSERT_TRUE(owned_->tracker().start(image, box).ok());
  }

  // Whatever it is shown, a tracker answers with a loss or with a sane box.
  Track update(const GreyView& image) {
    const Track track = owned_->tracker().update(image);
    EXPECT_TRUE(math::within(track.confidence, 0.0F, 1.0F));
    if (track.found) {
      EXPECT_TRUE(check_start(image, track.box).ok());
    }
    return track;
  }

  void lock_on(const Box& box) {
    start(scene_.draw(box), box);
    for (int i = 0; i < 3; ++i) ASSERT_GT(overlap(update(scene_.draw(box, 2)).box, box), 0.9F);
  }

  TrackerScene scene_;
  std::unique_ptr<Owned> owned_ = GetParam().make();
};

TEST_P(Adaptive, FollowsToAFractionOfAPixel) {
  lock_on(kTarget);
  for (int i = 1; i <= 15; ++i) {
    const Box box{kTarget.x + 1.3F * i, kTarget.y - 0.45F * i, kTarget.width, kTarget.height};
    const Track track = update(scene_.draw(box, 2));
    ASSERT_TRUE(track.found);
    EXPECT_NEAR(track.box.centre_x(), box.centre_x(), 0.75F);
    EXPECT_NEAR(track.box.centre_y(), box.centre_y(), 0.75F);
  }
}

TEST_P(Adaptive, MeasuresATargetThatApproachesOrRecedes) {
  for (const float growth : {1.012F, 0.988F}) {
    Box box = kTarget;
    lock_on(box);
    Track track;
    for (int i = 0; i < 36; ++i) {
      if (i < 30) box = box.scaled(growth);
      track = update(scene_.draw(box, 2));
    }
    EXPECT_NEAR(track.box.height / box.height, 1, 0.05F) << growth;
  }
}

TEST_P(Adaptive, KeepsTheSizeOfAStillTarget) {
  lock_on(kTarget);
  for (int i = 0; i < repeats(100); ++i) {
    ASSERT_NEAR(update(scene_.draw(kTarget, 5)).box.height / kTarget.height, 1, 0.02F) << i;
  }
}

TEST_P(Adaptive, ReportsALossAtOnceAndLearnsNothingFromIt) {
  lock_on(kTarget);
  for (int i = 0; i < repeats(60); ++i) ASSERT_FALSE(update(scene_.draw({}, 2)).found) << i;
  const Track back = update(scene_.draw(kTarget, 2));
  EXPECT_GT(overlap(back.box, kTarget), 0.8F);
  EXPECT_GT(back.confidence, 0.9F);
}

TEST_P(Adaptive, FindsTheTargetAgainAcrossTheFrame) {
  const Box before{8, 6, 20, 32};
  const Box after{100, 56, 20, 32};
  lock_on(before);
  Track track;
  for (int i = 0; i < 60 && !track.found; ++i) track = update(scene_.draw(after, 2));
  EXPECT_GT(overlap(track.box, after), 0.7F);
}

TEST_P(Adaptive, LosesATargetThatWalksOutOfAnyEdge) {
  for (const auto& [dx, dy] : {std::pair{4, 0}, {-4, 0}, {0, 4}, {0, -4}}) {
    Box box = Box::around(64 + 10 * dx, 48 + 6 * dy, 20, 32);
    start(scene_.draw(box), box);
    Track track;
    for (int i = 0; i < 13; ++i) {
      box.x += dx;
      box.y += dy;
      track = update(scene_.draw(box));
    }
    EXPECT_FALSE(track.found) << dx << " " << dy;
  }
}

TEST_P(Adaptive, TakesABoxThatOverlapsTheFrameByHalfAPixel) {
  TrackerScene wide(640, 480);
  start(wide.draw({}), {-122.5F, 297.5F, 123, 112});
  EXPECT_FALSE(update(wide.draw({})).found);
}

TEST_P(Adaptive, TakesAFractionalBox) {
  const Box box{64.68F, 41.68F, 32.64F, 32.64F};
  start(scene_.draw(box), box);
  EXPECT_GT(overlap(update(scene_.draw(box)).box, box), 0.95F);
}

TEST_P(Adaptive, StaysLostWhileTheLensIsCovered) {
  lock_on(kTarget);
  for (int i = 0; i < repeats(300); ++i) ASSERT_FALSE(update(scene_.flat(0)).found) << i;
  EXPECT_GT(overlap(update(scene_.draw(kTarget)).box, kTarget), 0.8F);
}

TEST_P(Adaptive, RestartsLikeAFreshTracker) {
  lock_on(kTarget);
  update(scene_.flat(0));
  TrackerScene other(128, 96, 2);
  Box box{70, 20, 26, 26};
  const std::unique_ptr<Owned> fresh = GetParam().make();
  start(other.draw(box), box);
  ASSERT_TRUE(fresh->tracker().start(other.draw(box), box).ok());
  for (int i = 0; i < 6; ++i, box.x -= 2) {
    const GreyView image = i == 3 ? other.flat(9) : other.draw(box, 3);
    EXPECT_EQ(bits_of(update(image)), bits_of(fresh->tracker().update(image)));
  }
}

TEST_P(Adaptive, ReportsALossWhenEveryCandidateTies) {
  start(scene_.flat(128), kTarget);
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(update(scene_.flat(128)).found);
}

TEST_P(Adaptive, FollowsABoxThatFillsMostOfTheFrame) { lock_on({3, 2, 122, 92}); }

TEST_P(Adaptive, SurvivesAnyBoxOnAnyFrame) {
  std::minstd_rand random(3);
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution<float>(low, high)(random);
  };
  for (const auto& [width, height] :
       {std::pair{77, 101}, {160, 96}, {1, 1}, {2, 300}, {8192, 3}, {3, 8192}}) {
    TrackerScene odd(width, height);
    const auto anywhere = [&] {
      return Box::around(between(0, width), between(0, height), std::exp2(between(1, 13)),
                         std::exp2(between(1, 13)));
    };
    for (const Box& box : {Box{0, 0, 64, 128}, Box{0, 0, 2, 8192}, Box{0, 0, 2, 2},
                           Box{-8191, -8191, 8192, 8192}, anywhere(), anywhere()}) {
      start(odd.draw({}), box);
      update(odd.draw({}, 9));
      update(scene_.draw({}));
    }
  }
}

TEST_P(Adaptive, RefusesWhatItCannotStartOnAndThenFindsNothing) {
  for (const Box& box : {Box{NAN, 0, 9, 9}, Box{0, 0, INFINITY, 9}, Box{5, 5, 0, 9},
                         Box{5, 5, -9, 9}, Box{128, 0, 9, 9}}) {
    start(scene_.draw(kTarget), kTarget);
    EXPECT_FALSE(update({}).found);
    EXPECT_FALSE(owned_->tracker().start(scene_.draw(kTarget), box).ok());
    EXPECT_FALSE(update(scene_.draw(kTarget)).found);
  }
  EXPECT_FALSE(owned_->tracker().start({}, kTarget).ok());
}

TEST_P(Adaptive, SeesUyvyWithPaddedRowsAsItSeesGrey) {
  TrackerScene himax(324, 244);
  constexpr int kStride = 2 * 324 + 8;
  std::vector<uint8_t> packed(243 * kStride + 2 * 324, 128);
  const auto as_uyvy = [&](const GreyView& grey) {
    for (int y = 0; y < grey.height; ++y) {
      for (int x = 0; x < grey.width; ++x) packed[y * kStride + 2 * x + 1] = grey.at(x, y);
    }
    return view_frame(packed.data(), 324, 244, kStride, PixelFormat::kUyvy).image;
  };
  const std::unique_ptr<Owned> other = GetParam().make();
  Box box{250, 60, 70, 170};
  start(himax.draw(box), box);
  ASSERT_TRUE(other->tracker().start(as_uyvy(himax.draw(box)), box).ok());
  box.x -= 6;
  const Track track = update(himax.draw(box));
  EXPECT_GT(overlap(track.box, box), 0.9F);
  EXPECT_EQ(bits_of(other->tracker().update(as_uyvy(himax.draw(box)))), bits_of(track));
}

INSTANTIATE_TEST_SUITE_P(
    Trackers, Adaptive,
    testing::Values(Maker{"Kcf", [] { return own<Kcf>(KcfSettings{}); }},
                    Maker{"PocketKcf", [] { return own<Kcf>(KcfSettings::pocket()); }},
                    Maker{"Lock", [] { return own<UnframedLock>(LockSettings{}); }},
                    Maker{"Struck", [] { return own<Struck>(light_struck()); }}),
    testing::PrintToStringParamName());

#ifdef __SANITIZE_ADDRESS__
TEST(AdaptiveTrackers, RestartTenThousandTimesWithoutAllocating) {
  static int allocations = 0;
  KcfSettings kcf;
  kcf.features = KcfFeatures::kRaw;
  kcf.cells = 16;
  kcf.cell_pixels = 2;
  kcf.estimate_scale = false;
  StruckSettings struck = light_struck();
  struck.features = {.raw = true, .haar = false, .histogram = false, .gradient = false};
  struck.estimate_scale = false;
  TrackerScene scene;
  const GreyView image = scene.draw(kTarget);
  __sanitizer_install_malloc_and_free_hooks([](const volatile void*, size_t) { ++allocations; },
                                            [](const volatile void*) {});
  const std::unique_ptr<Owned> both[] = {own<Kcf>(kcf), own<Struck>(struck)};
  const int before = allocations;
  ASSERT_GT(before, 0);
  for (int i = 0; i < 10'000; ++i) {
    Tracker& tracker = both[i % 10 == 0 ? 1 : 0]->tracker();
    ASSERT_TRUE(tracker.start(image, kTarget).ok());
    if (i % 25 == 0) {
      ASSERT_TRUE(tracker.update(image).found);
    }
  }
  EXPECT_EQ(allocations, before);
}
#endif

}  // namespace
}  // namespace tagalong::test
