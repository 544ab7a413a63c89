#include <nlohmann/json.hpp>

#include "bench/support/drawn_poses.hpp"
#include "bench/support/networks.hpp"
#include "host/network/frontnet.hpp"
#include "host/pose/comparison.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using testing::HasSubstr;

std::vector<PoseRecord> labelled(const std::vector<PoseLabel>& labels) {
  std::vector<PoseRecord> records(labels.size());
  for (size_t i = 0; i < labels.size(); ++i) records[i].label = labels[i];
  return records;
}

TEST(PoseScores, MatchAWorkedExample) {
  const PoseScores scores =
      score_poses(labelled({{1, -1, 0, 0}, {2, 0, 0, 0}, {3, 1, 0, 0}, {9, 9, 9, 1}}),
                  {PoseLabel{1, -1, 0, 0}, PoseLabel{2.3F, 0.4F, 0, 0}, PoseLabel{2, 1, 0, 0}, {}});
  EXPECT_EQ(scores.missed, 1U);
  EXPECT_NEAR(scores.r2[kPoseX], 1 - 1.09 / 2, 1e-6);
  EXPECT_NEAR(scores.r2[kPoseY], 1 - 0.16 / 2, 1e-6);
  EXPECT_TRUE(std::isnan(scores.r2[kPoseZ]));
  EXPECT_NEAR(scores.mae[kPoseX], 1.3 / 3, 1e-6);
  EXPECT_NEAR(scores.position_error, 1.5 / 3, 1e-6);
}

TEST(PoseScores, PhiScoresTheSameWhereverTheTurnIsCut) {
  for (const double middle : {0.0, 1.0, 3.1, -3.1}) {
    const auto at = [middle](double phi) {
      return PoseLabel{0, 0, 0, static_cast<float>(wrapped_angle(middle + phi))};
    };
    const PoseScores scores = score_poses(labelled({at(-0.2), at(0.2)}), {at(-0.1), at(0.1)});
    EXPECT_NEAR(scores.mae[kPosePhi], 0.1, 1e-5);
    EXPECT_NEAR(scores.r2[kPosePhi], 0.75, 1e-5);
  }
}

TEST(PoseComparison, AveragesSeedsAndDrawsEveryFigure) {
  const auto off_by = [](float error) {
    return PosePredictions{PoseLabel{1 + error, 0, 0, 0}, PoseLabel{3 + error, 1, 1, 1}};
  };
  const PoseTest test{"hall",
                      labelled({{1, 0, 0, 0}, {3, 1, 1, 1}}),
                      {{"<a>", off_by(0.1F)}, {"b", off_by(0.5F)}, {"<a>", off_by(0.3F)}}};
  const Table table = pose_score_table(test);
  ASSERT_EQ(table.size(), 4U);
  EXPECT_EQ(table[0][5], "MAE x");
  EXPECT_EQ(table[1][5], "0.200 (0.141)");
  EXPECT_EQ(table[2][1], "0.750");
  EXPECT_EQ(table[3][1], "0.000");

  Report report("scores");
  add_pose_comparison(report, {test, test});
  const std::string html = report.html();
  int figures = 0;
  for (size_t at = 0; (at = html.find("<svg", at + 1)) != std::string::npos;) ++figures;
  EXPECT_EQ(figures, 2 + 2 * 8);
  EXPECT_THAT(html, testing::Not(testing::ContainsRegex("<a>|nan")));
}

TEST(EvalPose, TellsModelsOfOneNameApartAndSparesItsInputs) {
  const test::Scratch folder;
  bench::draw_pose_data(folder.path(), 2);
  const fs::path first = folder / "net.tgnn", second = folder / "masks/net.tgnn";
  write_file(first, bench::random_model(network::frontnet_layers(160, 16)).bytes());
  write_file(second, bench::random_model(network::frontnet_layers(80, 32)).bytes());
  const auto evaluate = [&](const fs::path& report) {
    return test::tagalong({"eval", "pose", folder.path(), "--model", first, "--model", second,
                           "--rooms", "lab", "--json", "--report", report});
  };
  const auto scores = nlohmann::json::parse(evaluate(folder / "report.html").out);
  EXPECT_EQ(scores["frames"], 10);
  EXPECT_EQ(scores["models"][1]["model"], second.string());
  EXPECT_NE(scores["models"][0]["mae"], scores["models"][1]["mae"]);
  EXPECT_EQ(evaluate(folder / kLabelsFile).status, 2);
}

TEST(EvalPose, ReproducesThePublishedNetworksScoresOnFlorence) {
  SKIP_WITHOUT_DATA();
  const test::Scratch folder;
  const test::Outcome outcome = test::tagalong({"eval", "pose", test::data("florence"), "--model",
                                                test::data("frontnet/bgaug-int8"), "--by", "room",
                                                "--json", "--report", folder / "report.html"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto scores = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(scores["frames"], 1872);
  EXPECT_EQ(scores["by_room"]["florence_home"]["frames"], 301);
  EXPECT_NEAR(scores["models"][0]["position_error_m"], 0.331, 0.001);
  EXPECT_NEAR(scores["models"][0]["mae"]["phi"], 0.212, 0.001);
  EXPECT_NEAR(scores["mean_label"]["position_error_m"], 0.388, 0.001);
  EXPECT_THAT(read_file(folder / "report.html", 16 * kMiB), HasSubstr("bgaug-int8, florence_lab"));
}

}  // namespace
}  // namespace tagalong
