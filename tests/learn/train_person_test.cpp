#include "host/io/camera_choice.hpp"
#include "host/learn/person/photos.hpp"
#include "host/network/person_file.hpp"
#include "tests/support/host.hpp"
#include "tests/support/stage.hpp"

namespace tagalong::test {
namespace {

using testing::HasSubstr;

// A child, whom the shipped model takes for an adult further away.
class TrainPerson : public testing::Test {
 protected:
  static constexpr float kHeight = 1.3F;

  void SetUp() override {
    stage.viewpoint.position.z = 0.9F;
    fs::create_directories(folder / "masks");
    for (int i = 0; i < 24; ++i) {
      const float x = 1.9F + 0.03F * i, turn = 0.9F * i;
      stage.place(0, x, 0.2F * (i % 5 - 2), turn);
      stage.shoot();
      const std::string name = fmt::format("{}.png", i);
      write_image(folder / name, stage.picture);
      write_image(folder / "masks" / name, stage.camera.mask(0));
      const Vector3 head = stage.head(0);
      labels += fmt::format("{},{},{},{},{}\n", name, head.x, head.y, head.z,
                            std::remainder(turn, 2 * math::kPi));
    }
  }

  Outcome train(std::vector<std::string> options) const {
    options.insert(options.begin(),
                   {"train", "person", folder / "", "--rendered", "8", "--batch", "16", "--threads",
                    "1", "--learning-rate", "0.0005", "--out", model});
    return tagalong(options);
  }

  // The median of estimated over true range, in new views.
  float range_ratio(const fs::path& path) {
    network::OwnedPersonDetector detector(network::PersonFile::open(path), stage.camera.lens());
    std::vector<float> ratios;
    for (int i = 0; i < 11; ++i) {
      stage.place(0, 1.5F + 0.1F * i, 0.13F * (i - 5), 0.6F * i);
      ratios.push_back(detector.perceive(stage.shoot()).position.x / stage.head(0).x);
    }
    std::ranges::sort(ratios);
    return ratios[5];
  }

  Stage stage{{{5, kHeight}}};
  Scratch folder;
  fs::path model = folder / "own.tgnn";
  std::string labels = "file,x,y,z,phi\n";
};

TEST_F(TrainPerson, LearnsTheirSizeFromLabels) {
  ASSERT_GT(range_ratio({}), 1.15F);
  write_file(folder / "labels.csv", labels);
  const Outcome outcome = train({"--steps", "200", "--camera", "himax"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(range_ratio(model), 1, 0.1F);
}

TEST_F(TrainPerson, LearnsTheirSizeFromMasksAndAHeight) {
  EXPECT_THAT(train({}).err, HasSubstr("give the person's --height"));
  const Outcome outcome = train({"--steps", "200", "--height", fmt::to_string(kHeight)});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(range_ratio(model), 1, 0.1F);
  EXPECT_THAT(train({"--steps", "300", "--height", "1.3"}).err,
              HasSubstr("--steps was 200 and is now 300"));
}

TEST(TrainPersonAfresh, RepeatsFromItsSeedAndFromItsCheckpoint) {
  const Scratch folder;
  std::vector<std::string> models;
  for (const char* name : {"a.tgnn", "b.tgnn", "a.tgnn"}) {
    const Outcome outcome =
        tagalong({"train", "person", "--afresh", "--rendered", "4", "--steps", "3", "--batch", "8",
                  "--threads", "1", "--out", folder / name});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err.find("resuming") != std::string::npos, models.size() == 2);
    models.push_back(network::PersonFile::open(folder / name).bytes());
  }
  EXPECT_TRUE(models[0] == models[1] && models[0] == models[2]);
}

TEST(Photos, AreLabelledFromKeypointsWithTheRightSigns) {
  const Scratch folder;
  write_image(folder / "a.png", cv::Mat(200, 100, CV_8U, 90));
  std::string header = "image";
  for (const char* point : {"nose", "l_ear", "r_ear", "l_shoulder", "r_shoulder", "l_hip", "r_hip"})
    header += fmt::format(",{0}_x,{0}_y,{0}_v", point);
  write_file(folder / "people.csv",
             header +
                 "\na.png,56,31,2,55,30,2,45,30,2,62,50,2,38,50,2,56,100,2,44,100,2"
                 "\na.png,,,0,43,30,2,57,30,2,33,50,2,67,50,2,42,100,2,58,100,2\n");
  const learn::Photos photos = learn::read_photos(folder / "");
  const network::Mark front = photos.frontal.at(0).truth.mark,
                      back = photos.turned.at(0).truth.mark;
  EXPECT_NEAR(front.scale, 100, 3);
  EXPECT_GT(front.rightward, 0.4F);
  EXPECT_LT(back.toward, -0.9F);
}

}  // namespace
}  // namespace tagalong::test
