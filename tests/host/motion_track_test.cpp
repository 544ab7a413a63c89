#include <fmt/format.h>

#include "host/pose/labelling.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using testing::FloatNear;
using testing::Pointwise;
using Up = TrackFormat::Up;

MotionTrack track_of(std::string_view text, const TrackFormat& format = {}) {
  const test::Scratch folder;
  write_file(folder / "track", text);
  return {folder / "track", format};
}

TEST(MotionTrack, EveryFormatGivesTheSamePose) {
  // From (1, 2, 3) at a yaw of 170 degrees to (1.2, 2, 3) at -170.
  const std::vector<std::pair<std::string, TrackFormat>> files{
      {"# time x y z qx qy qz qw\n5 1 2 3 0 0 0.996195 0.087156\n5.1 1.2 2 3 0 0 -0.996195 "
       "0.087156\n",
       {}},
      {"timestamp,tx,ty,tz,qw,qx,qy,qz\n5,1,2,3,0.087156,0,0,0.996195\n5.1,1.2,2,3,-0.087156,0,0,0."
       "996195\n",
       {}},
      {"Take 3\r\nTime;X;Y;Z;Yaw\r\n5;1;2;3;2,96706\r\n5,1;1,2;2;3;-2,96706\r\n", {}},
      {"t,x,y,z,yaw_deg\n5000,1000,2000,3000,170\n5100,1200,2000,3000,190\n",
       {1e-3, 1e-3, {}, Up::kZ, {}}},
      {"5 1 3 -2 0 0.996195 0 0.087156\n5.1 1.2 3 -2 0 -0.996195 0 0.087156\n",
       {1, 1, {}, Up::kY, {}}},
      {"t,x,y,z,yaw\n5,1,-2,-3,-170\n5.1,1.2,-2,-3,170\n", {1, 1, CV_PI / 180, Up::kMinusZ, {}}}};
  for (const auto& [text, format] : files) {
    const BodyPose pose = track_of(text, format).at(5.025).value();
    EXPECT_LT(cv::norm(pose.position - cv::Vec3d(1.05, 2, 3)), 1e-9) << text;
    EXPECT_NEAR(pose.yaw() * 180 / CV_PI, 175, 0.01) << text;
  }
}

TEST(MotionTrack, BridgesShortDropoutsAndNotLongOnes) {
  for (const char* lost :
       {",,,,,,", "NaN,NaN,NaN,0,0,0,1", "1,1,1,0,0,0,0", "0,0,0,0,0,0,1", "frozen"}) {
    std::string text = "time,x,y,z,qx,qy,qz,qw\n", pose;
    for (int i = 0; i <= 100; ++i) {
      const bool dropout = (i > 20 && i < 27) || (i > 50 && i < 80);
      if (!dropout) pose = fmt::format("{},1,1,0,0,0,1", i / 100.0);
      text += fmt::format("{},{}\n", i / 100.0, dropout && lost[0] != 'f' ? lost : pose);
    }
    const MotionTrack track = track_of(text);
    EXPECT_NEAR(track.at(0.235).value().position[0], 0.235, 1e-9) << lost;
    EXPECT_FALSE(track.at(0.505) || track.at(0.65) || track.at(-0.01) || track.at(1.01)) << lost;
    EXPECT_TRUE(track.at(0) && track.at(0.5) && track.at(0.8) && track.at(1)) << lost;
  }
}

TEST(MotionTrack, NamesWhatIsWrong) {
  EXPECT_ERROR(track_of("t,x,y,z,yaw\n1,0,0,0,0\n0.5,0,0,0,0\n"), "track:3: the time goes back");
  EXPECT_ERROR(track_of("t,x,y,z,yaw\n1,0,0,0,90\n"), "--yaw-unit");
  EXPECT_ERROR(track_of("t,x,y,z,yaw\n0,0,0,0,0\n10,0,0,0,0\n"), "--time-unit");
  EXPECT_ERROR(track_of("t,x,y,z,yaw\n0,0,zero,0,0\n"), "track:2: y is \"zero\"");
  EXPECT_ERROR(track_of("t,x,y,z,qw\n0,0,0,0,1\n"), "no column qx");
  EXPECT_ERROR(track_of("0 0 0 0 0 0 0 1\n1 0 0 0 0 0\n"), "track:2: not TUM's eight numbers");
  EXPECT_ERROR(track_of("0 0 0 0 0 0 3 1\n"), "the quaternion's length");
  EXPECT_ERROR(track_of("t,x,y,z,yaw\n"), "fewer than two poses");
}

TEST(RelativePose, FollowsFrontnetsConventionAndIgnoresTilt) {
  // The drone looks along the room's y. The person is ahead and to its left, and is turned from
  // facing it towards the room's x, which is the picture's right.
  const BodyPose head{{0.5, 3, 1.7}, rotation_by_yaw(-CV_PI / 2 + 0.3)};
  const PoseLabel expected{2, 0.5, 0.2, 0.3};
  BodyPose drone{{1, 1, 1.5}, rotation_by_yaw(CV_PI / 2)};
  EXPECT_THAT(relative_pose(drone, head), Pointwise(FloatNear(1e-5), expected));
  drone.rotation =
      drone.rotation * cv::Quatd::createFromYRot(0.3) * cv::Quatd::createFromXRot(-0.2);
  EXPECT_THAT(relative_pose(drone, head), Pointwise(FloatNear(1e-5), expected));
}

}  // namespace
}  // namespace tagalong
