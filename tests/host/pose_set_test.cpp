#include "host/pose/pose_set.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"
#include "host/pose/split.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

cv::Point2d centroid(const cv::Mat& image) {
  const cv::Moments sums = cv::moments(image);
  return {sums.m10 / sums.m00 + 0.5, sums.m01 / sums.m00 + 0.5};
}

class PoseSetTest : public testing::Test {
 protected:
  PoseSetTest() {
    fs::create_directory(folder / "masks");
    for (const char* name : {"a.png", "b.png", "c.png"}) {
      write_image(folder / name, cv::Mat(96, 160, CV_8U, 90));
      write_image(folder / "masks" / name, cv::Mat(96, 160, CV_8U, 255));
    }
    label(
        "file,x,y,z,phi,subject,room\na.png,2,0.5,0,1,ann,lab\nb.png,1,0,0,4,bo,lab\nc.png,3,0,0,0,"
        "bo,hall\n");
  }

  void label(std::string_view text) const { write_file(folder / kLabelsFile, text); }
  PoseSet load() const { return load_pose_set(data, WithMasks::kYes); }

  test::Scratch folder;
  PoseData data{folder.path(), {"himax", {}}, {}, {}};
};

TEST_F(PoseSetTest, KeepsTheNetworksOwnFramesAndWrapsPhi) {
  const PoseSet set = load();
  ASSERT_EQ(set.size(), 3U);
  EXPECT_EQ(cv::norm(set[0].image, cv::Mat(96, 160, CV_8U, 90)), 0);
  EXPECT_THAT(set[0].record.label, ElementsAre(2, 0.5, 0, 1));
  EXPECT_NEAR(set[1].record.label[kPosePhi], 4 - 2 * CV_PI, 1e-6);
}

TEST_F(PoseSetTest, ASpreadsheetsCopyReadsTheSame) {
  const PoseRecord clean = data.records()[0];
  label(
      "\xEF\xBB\xBFMy labels;;;;\r\nFile;X;Y;Z;Phi;Subject\r\n;;;;\r\n.\\a.png;2;0,5;0;1; ann\r\n");
  const PoseRecord saved = data.records().at(0);
  EXPECT_EQ(std::tie(saved.image, saved.mask, saved.label, saved.subject),
            std::tie(clean.image, clean.mask, clean.label, clean.subject));
}

TEST_F(PoseSetTest, MapsAnyCameraSoThatLabelsStillHold) {
  const Vector3 head{2, 0.7F, 0.4F};
  const std::vector<std::pair<Camera, int>> cameras_and_rows{
      {{320, 320, 180, 180, 160, 160}, 160},
      {{324, 244, 180, 180, 162, 122}, 122},
      {{320, 240, 262.5, 262.5, 160, 120}, 96},
      {{640, 640, 300, 310, 330, 310, -0.1F, 0.02F}, 160}};
  data.camera = {};
  label("file,x,y,z,phi\na.png,2,0.7,0.4,0\n");
  for (const auto& [camera, rows] : cameras_and_rows) {
    cv::Mat spot = cv::Mat::zeros(camera.height, camera.width, CV_8U);
    const Pixel seen = camera.project(head);
    cv::circle(spot, {cvFloor(seen.x), cvFloor(seen.y)}, 12, 255, cv::FILLED);
    write_image(folder / "a.png", spot);
    write_image(folder / "masks/a.png", spot);
    write_file(folder / kCameraFile, calibration_text(camera));
    const PoseFrame frame = load().at(0);
    ASSERT_EQ(frame.image.size(), cv::Size(160, rows));
    EXPECT_LT(cv::norm(centroid(frame.level_view()) - cv::Point2d(80 - 90 * 0.35, 48 - 90 * 0.2)),
              0.5);
    cv::Mat mask(rows + 1, 160, CV_8U);
    frame.mask->unpack(0, rows, mask.data);
    EXPECT_EQ(cv::norm(mask.rowRange(0, rows), frame.image), 0);
  }
}

TEST_F(PoseSetTest, NamesEveryUnusableFileAtOnce) {
  write_file(folder / "a.png", read_file(folder / "a.png", kMiB).substr(0, 60));
  fs::remove(folder / "masks/b.png");
  write_image(folder / "masks/c.png", cv::Mat(48, 80, CV_8U, 255));
  EXPECT_THAT([&] { load(); },
              testing::ThrowsMessage<std::exception>(AllOf(HasSubstr("a.png: not a readable image"),
                                                           HasSubstr("b.png: the mask is missing"),
                                                           HasSubstr("c.png: a mask of 80x48"))));
}

TEST_F(PoseSetTest, RefusesBadLabelsAndAnUnknownCamera) {
  data.camera = {};
  EXPECT_ERROR(load(), "Give --camera");
  for (const auto& [row, cause] : {std::pair("a.png,NaN,0,0,0", "labels.csv:2: x is \"NaN\""),
                                   {"a.png,2000,0,0,0", "positions are in metres"},
                                   {"a.png,2,0,0,45", "it is in radians"},
                                   {"", "holds no rows"}}) {
    label(fmt::format("file,x,y,z,phi\n{}\n", row));
    EXPECT_ERROR(load(), cause);
  }
  label("file,x,y,z,phi,subject\na.png,2,0,0,0,ann\nb.png,2,0,0,0,Ann\n");
  EXPECT_ERROR(load(), "labels.csv:3: \"Ann\" is spelled \"ann\" above");
}

TEST_F(PoseSetTest, AnEmptyMaskIsNoMaskAndOneOfOnesIsSolid) {
  write_image(folder / "masks/a.png", cv::Mat::zeros(96, 160, CV_8U));
  write_image(folder / "masks/b.png", cv::Mat::ones(96, 160, CV_8U));
  EXPECT_FALSE(load()[0].mask);
  EXPECT_EQ(cv::mean(read_mask(folder / "masks/b.png", {160, 96}))[0], 255);
  data.selection.subjects = {"ann"};
  EXPECT_ERROR(load(), "every other are empty");
}

TEST_F(PoseSetTest, SelectsBySubjectAndRoom) {
  const PoseSet set = load();
  EXPECT_EQ(subset(set, {{"bo"}, {}}).size(), 2U);
  EXPECT_EQ(subset(set, {{"bo"}, {"lab"}}).at(0).record.image.filename(), "b.png");
  EXPECT_ERROR(subset(set, {{"cy"}, {}}), "no subject is named \"cy\"; the labels have ann, bo");
  EXPECT_ERROR(subset(set, {{"ann"}, {"hall"}}), "no frame shows ann in hall");
}

TEST(MaskPath, StaysInsideTheFolderOfMasks) {
  EXPECT_EQ(mask_path("set/clip/1.jpg", "set", "out"), "out/clip/1.png");
  EXPECT_EQ(mask_path("elsewhere/1.jpg", "set", "out"), "out/_/elsewhere/1.png");
  EXPECT_EQ(mask_path("1.jpg", "", "masks"), "masks/1.png");
}

TEST(PackedMask, GivesBackAnyRows) {
  cv::RNG random(1);
  for (int trial = 0; trial < 50; ++trial) {
    cv::Mat mask(random.uniform(1, 40), random.uniform(1, 200), CV_8U);
    random.fill(mask, cv::RNG::UNIFORM, 0, 256);
    mask.setTo(255, mask > random.uniform(0, 256));
    const int first = random.uniform(0, mask.rows), rows = random.uniform(1, mask.rows - first + 1);
    std::vector<uint8_t> out(rows * mask.cols + PackedMask::kSlack);
    PackedMask(mask).unpack(first, rows, out.data());
    EXPECT_EQ(
        cv::norm(cv::Mat(rows, mask.cols, CV_8U, out.data()), mask.rowRange(first, first + rows)),
        0);
  }
}

// 200 frames in order, shared evenly between the subjects and between the clips.
PoseSet frames_of(int subjects, int clips) {
  PoseSet set(200);
  for (int i = 0; i < 200; ++i) {
    set[i].record.image = fmt::format("{}.png", i);
    if (subjects > 0) set[i].record.subject = std::to_string(i * subjects / 200);
    if (clips > 0) set[i].record.clip = std::to_string(i * clips / 200);
  }
  return set;
}

TEST(PoseSplit, HoldsOutWholeSubjectsOrElseWholeClips) {
  for (const auto& [subjects, field] :
       {std::pair(10, &PoseRecord::subject), {2, &PoseRecord::clip}, {0, &PoseRecord::clip}}) {
    std::set<std::string> choices;
    for (uint64_t seed = 0; seed < 10; ++seed) {
      const PoseSplit split = split_for_validation(frames_of(subjects, 20), 0.2, seed);
      EXPECT_EQ(split.validation.size(), 40U);
      EXPECT_EQ(split.training.size(), 160U);
      EXPECT_THAT(distinct(records_of(split.training), field),
                  testing::Each(testing::Not(
                      testing::AnyOfArray(distinct(records_of(split.validation), field)))));
      EXPECT_EQ(split.held_out, split_for_validation(frames_of(subjects, 20), 0.2, seed).held_out);
      choices.insert(split.held_out);
    }
    EXPECT_GT(choices.size(), 5U);
  }
}

TEST(PoseSplit, CutsASingleRecordingWithAGapWhateverTheOrderOfItsRows) {
  PoseSet set = frames_of(1, 1);
  std::ranges::reverse(set);
  const PoseSplit split = split_for_validation(set, 0.2, 1);
  EXPECT_EQ(split.training.back().record.image, "149.png");
  EXPECT_EQ(split.validation.front().record.image, "160.png");
  EXPECT_EQ(split.validation.size(), 40U);
  set.resize(2);
  EXPECT_ERROR(split_for_validation(set, 0.2, 1), "too few");
}

TEST(Florence, BothTablesLoadAsTheyAre) {
  SKIP_WITHOUT_DATA();
  for (const auto& [table, camera] :
       {std::pair("labels.csv", "himax"), {"labels_full.csv", "262.5,262.5,160,120"}}) {
    const PoseSet set = load_pose_set(
        {test::data("florence") / table, {camera, {}}, {}, {{"florence02"}, {}}}, WithMasks::kYes);
    int heads_on_mask = 0;
    cv::Mat mask(97, 160, CV_8U);
    for (const PoseFrame& frame : set) {
      ASSERT_EQ(frame.image.size(), cv::Size(160, 96));
      frame.mask->unpack(0, 96, mask.data);
      const PoseLabel& label = frame.record.label;
      const Pixel head = kPoseCamera.project({label[0], label[1], label[2]});
      heads_on_mask += mask.at<uint8_t>(cvFloor(head.y), cvFloor(head.x)) > 127 ? 1 : 0;
    }
    EXPECT_GT(heads_on_mask, 0.95 * set.size()) << table;
  }
}

}  // namespace
}  // namespace tagalong
