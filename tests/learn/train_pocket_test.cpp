#include <nlohmann/json.hpp>

#include "bench/support/drawn_sequence.hpp"
#include "host/io/text.hpp"
#include "host/learn/pocket/logistic.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using test::tagalong;
using testing::HasSubstr;

TEST(Logistic, RecoversTheOddsOfTwoGroupsAndLambdaShrinksThem) {
  learn::Samples samples{1, {}, {}};
  for (int i = 0; i < 400; ++i) {
    const int16_t value = i < 200 ? 0 : 128;
    samples.add(&value, i < 200 ? i % 4 == 0 : i % 4 != 0);
  }
  const learn::LinearClassifier free = fit_logistic(samples, 1e-4, {});
  EXPECT_NEAR(free.bias, -std::log(3), 0.02);
  EXPECT_NEAR(free.weights[0] * 128 + free.bias, std::log(3), 0.02);
  EXPECT_LT(fit_logistic(samples, 100, free).weights[0], free.weights[0] / 5);
}

class TrainPocket : public testing::Test {
 protected:
  void SetUp() override { bench::draw_sequence(data, 45); }

  test::Outcome train(std::vector<std::string> options) const {
    options.insert(options.begin(), {"train", "pocket", data, "--copies", "2", "--rounds", "1"});
    return tagalong(options);
  }
  double ata(const fs::path& model) const {
    return nlohmann::json::parse(
        tagalong({"eval", "detector", data, "--model", model, "--json", "--threshold-shift", "-5"})
            .out)["ata"];
  }

  test::Scratch folder;
  fs::path data = folder / "data";
};

TEST_F(TrainPocket, LearnsAnotherWindowSizeAndRepeatsFromItsSeed) {
  for (const char* name : {"a.model", "b.model"}) {
    const test::Outcome outcome =
        train({"--window-width", "20", "--window-height", "24", "--out", folder / name});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(read_file(folder / "a.model", kMiB), read_file(folder / "b.model", kMiB));
  EXPECT_GT(ata(folder / "a.model"), 0.65);
}

TEST_F(TrainPocket, LearnsThePapersPlainDetectorWithBlocks) {
  ASSERT_EQ(train({"--hidden-units", "0", "--configuration", "C", "--bins", "3", "--lambda", "1",
                   "--out", folder / "c.model"})
                .status,
            0);
  EXPECT_GT(ata(folder / "c.model"), 0.65);
}

TEST_F(TrainPocket, NeverReadsTheTestSplitAndNamesBadRows) {
  const std::string labels = read_text(data / "labels.csv");
  write_file(data / "broken.png", "not an image");
  const auto with_row = [&](const std::string& row) {
    write_file(data / "labels.csv", "file,x,y,w,h,split" + labels.substr(labels.find('\n')) + row);
    return train({"--hidden-units", "0", "--out", folder / "a.model"});
  };
  EXPECT_THAT(with_row("broken.png,1,1,24,28,train").err,
              HasSubstr("broken.png: not a readable image"));
  EXPECT_THAT(with_row("img/1.png,1,1,-24,28,").err, HasSubstr("labels.csv:47: the box's width"));
  EXPECT_FALSE(fs::exists(folder / "a.model"));
  EXPECT_EQ(with_row("broken.png,1,1,24,28,Test").status, 0);
}

TEST_F(TrainPocket, TheSweepPlotsEveryConfigurationAndBinCount) {
  bench::draw_sequence(data, 15);
  const test::Outcome outcome =
      train({"--window-width", "12", "--window-height", "16", "--sweep", folder / "sweep.html"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 1 + 6 * 7 + 3 * 9);
  EXPECT_THAT(read_text(folder / "sweep.html"), HasSubstr("F: 4x4 cells a block, overlap 2/4"));
}

}  // namespace
}  // namespace tagalong
