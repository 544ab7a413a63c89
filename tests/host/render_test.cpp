#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <ranges>
#include <thread>

#include "host/io/images.hpp"
#include "host/render/camera_model.hpp"
#include "host/render/cut_out.hpp"
#include "host/render/posture.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using render::kPi;

const Assets kBuiltIn(Share::kHeldOut);
const Viewpoint kEye{{0, 0, 1.5F}, {}};

double difference(const cv::Mat& a, const cv::Mat& b) {
  return cv::norm(a, b, cv::NORM_L1) / a.total();
}

cv::Mat picture_of(const Assets& assets, uint64_t room, uint64_t person, uint64_t camera) {
  World world(assets, {8, 8, 3, {}, room}, {{person}});
  world.place(0, {2, 0, kPi});
  return CameraModel("himax", camera).capture(world, kEye, 0);
}

// The head is on the person, and their outline runs from the floor to their height.
void expect_true_geometry(const Assets& assets, uint64_t seed, const std::string& preset) {
  cv::RNG random(seed);
  World world(assets, {12, 12, 3, {}, seed}, {{seed}});
  const PersonState state{random.uniform(3.4F, 4.0F), random.uniform(-0.6F, 0.6F),
                          random.uniform(-kPi, kPi)};
  world.place(0, state);
  const Viewpoint eye{{0, 0, 0.9F},
                      {0, random.uniform(-0.08F, 0.08F), random.uniform(-0.2F, 0.2F)}};
  CameraModel camera(preset, seed);
  camera.capture(world, eye, 0);
  const cv::Mat1b mask = camera.mask(0);
  const auto pixel = [&](Vector3 point) { return camera.lens().project(seen_from(eye, point)); };
  const Pixel head = pixel(world.head(0));
  EXPECT_EQ(mask(cvFloor(head.y), cvFloor(head.x)), 255);
  const cv::Rect outline = cv::boundingRect(mask);
  EXPECT_NEAR(outline.y, pixel({state.x, state.y, world.height(0)}).y, 2);
  EXPECT_NEAR(outline.br().y, pixel({state.x, state.y, 0}).y, 3);
  EXPECT_NEAR(world.height(0) - world.head(0).z, 0.135, 0.035);
}

TEST(Rendering, PeopleAppearWhereTheTruthSaysInEveryCamera) {
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    expect_true_geometry(kBuiltIn, seed, std::array{"himax", "stereoboard", "bebop"}[seed % 3]);
  }
}

TEST(Rendering, SoDoPeopleFromFiles) {
  SKIP_WITHOUT_DATA();
  const Assets assets(Share::kHeldOut, test::data("bodies"), test::data("backgrounds"));
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    expect_true_geometry(assets, seed, "himax");
  }
}

TEST(Rendering, EachSeedGivesOnePictureOnAnyThread) {
  const cv::Mat first = picture_of(kBuiltIn, 1, 1, 1);
  cv::Mat again;
  std::thread([&] { again = picture_of(kBuiltIn, 1, 1, 1); }).join();
  EXPECT_EQ(difference(first, again), 0);
  EXPECT_GT(difference(first, picture_of(kBuiltIn, 2, 1, 1)), 5);
  EXPECT_GT(difference(first, picture_of(kBuiltIn, 1, 2, 1)), 0.3);
  EXPECT_GT(difference(first, picture_of(kBuiltIn, 1, 1, 2)), 1);
}

TEST(Rendering, TheSharesHaveNothingInCommon) {
  EXPECT_GT(
      difference(picture_of(kBuiltIn, 1, 1, 1), picture_of(Assets(Share::kTraining), 1, 1, 1)), 5);
  EXPECT_NE(kBuiltIn.body(1).height, Assets(Share::kTraining).body(1).height);
  const test::Scratch folder;
  for (int i = 0; i < 8; ++i) write_image(folder / fmt::format("{}.png", i), cv::Mat1b(4, 4, 9));
  const Assets training(Share::kTraining, {}, folder.path()),
      held_out(Share::kHeldOut, {}, folder.path());
  EXPECT_THAT(held_out.photos(), testing::ElementsAre(folder / "3.png", folder / "7.png"));
  EXPECT_THAT(training.photos(),
              testing::AllOf(testing::SizeIs(6),
                             testing::Each(testing::Not(testing::AnyOfArray(held_out.photos())))));
}

TEST(Rendering, PillarsPeopleAndWallsHideAHead) {
  World world(kBuiltIn, {8, 8, 3, {{1.5F, 1.5F, 0.3F}}}, {{1, 1.6F}, {2, 1.9F}});
  EXPECT_FALSE(world.head_visible(0, kEye.position));
  world.place(0, {3, 0});
  EXPECT_TRUE(world.head_visible(0, kEye.position));
  world.place(1, {1.5F, 0});
  EXPECT_FALSE(world.head_visible(0, kEye.position));
  CameraModel camera("himax", 1);
  camera.capture(world, kEye, 0);
  EXPECT_LT(10 * cv::countNonZero(camera.mask(0)), cv::countNonZero(camera.mask(1)));
  world.place(1, {1.5F, -0.5F});
  EXPECT_TRUE(world.head_visible(0, kEye.position));
  world.place(0, {3, 3});
  EXPECT_FALSE(world.head_visible(0, kEye.position));
  world.place(0, {6, 0});
  EXPECT_FALSE(world.head_visible(0, kEye.position));
}

TEST(Rendering, SomeoneAtTheEdgeOfThePictureIsNotCulled) {
  World world(kBuiltIn, {}, {{1}});
  CameraModel camera("himax", 1);
  world.place(0, {1, 1.05F, kPi});
  camera.capture(world, kEye, 0);
  EXPECT_TRUE(cv::hasNonZero(camera.mask(0).col(0)));
}

TEST(CameraModels, ExposureAdaptsGraduallyAndRunsOutInTheDark) {
  World world(kBuiltIn, {}, {});
  CameraModel camera("himax", 1);
  int frame = 0;
  const auto grey_after = [&](int frames) {
    frame += frames;
    return cv::mean(camera.capture(world, kEye, frame / 30.0))[0];
  };
  const double usual = grey_after(0);
  world.set_light(0.3F);
  EXPECT_LT(grey_after(1), 0.65 * usual);
  EXPECT_NEAR(grey_after(60), usual, 2);
  world.set_light(0.01F);
  EXPECT_LT(grey_after(60), 0.5 * usual);
  world.set_light(1);
  EXPECT_GT(grey_after(1), 2 * usual);
  camera.set_covered(true);
  EXPECT_LT(grey_after(60), 15);
}

TEST(CameraModels, TurningBlursAlongTheTurn) {
  World world(kBuiltIn, {}, {});
  const auto sharpness = [&](float earlier_yaw, int across) {
    CameraModel camera("bebop", 1);
    camera.capture(world, {kEye.position, {0, 0, earlier_yaw}}, 0);
    cv::Mat slopes;
    cv::Sobel(camera.capture(world, kEye, 0.03), slopes, CV_32F, across, 1 - across);
    return cv::norm(slopes);
  };
  const double across = sharpness(0.25F, 1) / sharpness(0, 1);
  EXPECT_LT(across, 0.8);
  EXPECT_GT(sharpness(0.25F, 0) / sharpness(0, 0), across + 0.1);
}

TEST(CameraModels, TheStereoPairHasTheDisparityOfItsBaseline) {
  World world(kBuiltIn, {}, {{3}});
  world.place(0, {1.2F, 0, kPi});
  CameraModel camera("stereoboard", 1);
  std::vector<cv::Mat> eyes;
  cv::split(camera.capture(world, kEye, 0).reshape(2), eyes);
  ASSERT_EQ(eyes[0].size(), cv::Size(128, 96));
  const cv::Rect inside(20, 0, 88, 96);
  const auto mismatch = [&](int shift) {
    return cv::norm(eyes[0](inside), eyes[1](inside - cv::Point(shift, 0)), cv::NORM_L1,
                    camera.mask(0)(inside));
  };
  EXPECT_NEAR(std::ranges::min(std::views::iota(-9, 12), {}, mismatch),
              camera.lens().fx * CameraModel::kStereoBaseline / 1.15, 1);
}

TEST(Gaits, AFootOnTheFloorHardlySlides) {
  const render::Body body = kBuiltIn.body(1, 1.71F);
  cv::RNG random(1);
  render::Manner manner(random);
  manner.phase = 0;
  for (const float speed : {0.6F, 1.0F, 1.5F}) {
    const auto ankle = [&](float strides) {
      const render::Skeleton skeleton(body, gait(manner, speed, strides, 0),
                                      {strides * render::stride_length(speed), 0}, 0);
      return skeleton.carry(render::kFoot, body.joints[render::kFoot]);
    };
    EXPECT_LT(cv::norm(ankle(0.4F) - ankle(0.1F)), 0.1) << speed;
    EXPECT_GT(cv::norm(ankle(0.9F) - ankle(0.6F)), 0.6) << speed;
  }
}

TEST(CutOuts, TheirLabelsFitTheirPixels) {
  const Assets assets(Share::kTraining);
  std::vector<float> heights;
  int from_behind = 0;
  double toes = 0;
  for (uint64_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    const RenderedPerson person = render_person(assets, seed);
    const cv::Mat1b alpha = person.alpha;
    EXPECT_EQ(alpha(cv::Point(person.head)), 255);
    const cv::Rect outline = cv::boundingRect(alpha);
    EXPECT_FLOAT_EQ(person.pixels_per_metre * person.height, 128);
    if (!person.sitting && person.range > 2.5F) {
      EXPECT_NEAR(outline.br().y - person.head.y, 116, 16);
    }
    heights.push_back(person.height);
    from_behind += std::abs(person.facing) > kPi / 2 ? 1 : 0;
    if (!person.sitting) continue;
    // Someone who sits has their feet on the side that they face.
    const cv::Moments feet = cv::moments(alpha.rowRange(outline.br().y - 15, outline.br().y));
    toes += (feet.m10 / feet.m00 - person.head.x) * std::sin(person.facing);
  }
  cv::Scalar mean, deviation;
  cv::meanStdDev(heights, mean, deviation);
  EXPECT_NEAR(mean[0], 1.71, 0.03);
  EXPECT_NEAR(deviation[0], 0.08, 0.02);
  EXPECT_NEAR(from_behind, 40, 14);
  EXPECT_GT(toes, 30);
}

TEST(Rendering, BadAssetsAreRefusedByName) {
  const test::Scratch folder;
  EXPECT_ERROR(Assets(Share::kHeldOut, folder / "none"), "none: not a folder");
  EXPECT_ERROR(Assets(Share::kHeldOut, folder.path()), "no .glb file");
  EXPECT_ERROR(Assets(Share::kHeldOut, {}, folder.path()), "no image");
  write_file(folder / "Ann.GLB", "glTF, but no more");
  EXPECT_ERROR(Assets(Share::kHeldOut, folder.path()).body(1), "not a readable .glb file");
  EXPECT_ERROR(World(kBuiltIn, {NAN, 8, 3, {}}, {}), "a room must be");
  EXPECT_ERROR(CameraModel("gopro", 1), "himax, stereoboard and bebop");
}

TEST(Rendering, ABodyWithoutAJointOrCutShortIsRefused) {
  SKIP_WITHOUT_DATA();
  const test::Scratch folder;
  std::string bytes = read_file(test::data("bodies/White_M_3_Casual.glb"), kMiB);
  write_file(folder / "a.glb", bytes.substr(0, bytes.size() / 2));
  EXPECT_ERROR(Assets(Share::kHeldOut, folder.path()).body(1), "not a readable .glb file");
  write_file(folder / "a.glb", bytes.replace(bytes.find("LeftHand"), 4, "Spar"));
  EXPECT_ERROR(Assets(Share::kHeldOut, folder.path()).body(1), "no joint LeftHand");
}

}  // namespace
}  // namespace tagalong
