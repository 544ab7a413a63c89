#include <fmt/std.h>

#include <nlohmann/json.hpp>

#include "bench/support/drawn_sequence.hpp"
#include "host/eval/sequences.hpp"
#include "host/io/images.hpp"
#include "host/io/text.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using nlohmann::json;
using test::tagalong;
using testing::HasSubstr;

class Benchmarks : public testing::Test {
 protected:
  void put(const fs::path& file, std::string_view text) const {
    fs::create_directories((folder / file).parent_path());
    write_file(folder / file, text);
  }
  void images(const fs::path& in, int count) const {
    const std::string picture = encode_image(cv::Mat1b(40, 40, 7), ".png");
    for (int i = 1; i <= count; ++i) put(in / fmt::format("{:04}.png", i), picture);
  }
  // Its name, its first image and its boxes.
  std::string summary(const fs::path& in) const {
    std::string text;
    for (const Sequence& sequence : find_sequences(folder / in)) {
      text += fmt::format("{} {} ", sequence.name, sequence.images.at(0).stem());
      for (const auto& box : sequence.truth)
        text += box ? fmt::format("{},{},{},{} ", box->x, box->y, box->width, box->height) : "- ";
    }
    return text;
  }

  test::Scratch folder;
};

TEST_F(Benchmarks, EachLayoutHasItsOwnOriginAndWayOfMarkingAbsence) {
  images("otb/Pair/img", 2);
  put("otb/Pair/groundtruth_rect.1.txt", "");
  put("otb/Pair/groundtruth_rect.2.txt", "5\t6\t7\t8\r\n5 6 7 8");
  EXPECT_EQ(summary("otb"), "Pair-2 0001 4,5,7,8 4,5,7,8 ");

  images("vot/bolt/color", 2);
  put("vot/bolt/groundtruth.txt", "5,1,9,5,5,9,1,5\nm2,3,4,5,0,20\n");
  EXPECT_EQ(summary("vot"), "bolt 0001 1,1,8,8 2,3,4,5 ");

  images("got/val/Val_1", 2);
  put("got/val/list.txt", "Val_1\n");
  put("got/val/Val_1/groundtruth.txt", "5.5,6,7,8\n5,6,7,8\n");
  put("got/val/Val_1/absence.label", "0\n1\n");
  EXPECT_EQ(summary("got"), "Val_1 0001 5.5,6,7,8 - ");

  images("lasot/person/person-1/img", 3);
  put("lasot/person/person-1/groundtruth.txt", "5,6,7,8\n5,6,7,8\n5,6,7,8\n");
  put("lasot/person/person-1/full_occlusion.txt", "0,1,0");
  put("lasot/person/person-1/out_of_view.txt", "0,0,1");
  EXPECT_EQ(summary("lasot"), "person-1 0001 4,5,7,8 - - ");

  images("uav/data_seq/UAV123/group2", 5);
  put("uav/anno/UAV123/group2_2.txt", "5,6,7,8\nNaN,NaN,NaN,NaN\n");
  put("uav/anno/UAV123/att/group2_2.txt", "1,0,1\n");
  put("uav/configSeqs.m",
      "struct('name','group2_2','path','x','startFrame',1,'endFrame',4),...\n"
      "struct('name','group2_2','path','x','startFrame',3,'endFrame',4),...\n");
  EXPECT_EQ(summary("uav"), "group2_2 0003 4,5,7,8 - ");
}

TEST_F(Benchmarks, KnownScoresWithAStartOffsetAndAnAbsentTarget) {
  images("data/a<b>/img", 7);
  put("data/a<b>/groundtruth_rect.txt",
      "1,1,10,10\n1,1,10,10\n1,1,10,10\nNaN,NaN,NaN,NaN\n1,1,10,10\n");
  put("theirs/a<b>.txt", "0,0,10,10\n0,0,10,8\n5,0,10,10\n0,0,10,10\nNaN,NaN,NaN,NaN\n");
  const std::vector<std::string> command{
      "eval",   "tracking", folder / "data",       "--results", folder / "theirs",
      "--json", "--report", folder / "report.html"};
  EXPECT_THAT(tagalong(command).err, testing::ContainsRegex("has 5 boxes, but .* has 7 frames"));

  put("data/a<b>/frames.txt", "3,7");
  const json scores = json::parse(tagalong(command).out)["theirs"];
  EXPECT_NEAR(scores["auc"].get<double>(), (0.8 + 1.0 / 3) / 3, 1e-6);
  EXPECT_NEAR(scores["otp"].get<double>(), 0.8, 1e-6);
  EXPECT_NEAR(scores["failure_rate"].get<double>(), 2.0 / 3, 1e-6);
  EXPECT_NEAR(scores["precision"].get<double>(), 2.0 / 3, 1e-6);
  EXPECT_EQ(scores["wrong"], 0.25);
  EXPECT_THAT(read_text(folder / "report.html"),
              testing::AllOf(HasSubstr("a&lt;b&gt;"), testing::Not(HasSubstr("a<b>"))));

  put("theirs/a<b>.txt", "0,0,10,10\n0,0,ten,8\n");
  EXPECT_THAT(tagalong(command).err, HasSubstr("a<b>.txt:2: \"0,0,ten,8\" is not"));
}

TEST_F(Benchmarks, DroppingFramesHurtsAndShrinkingKeepsTheSequencesOwnPixels) {
  bench::draw_sequence(folder / "walk", 101);
  const json scores = json::parse(tagalong({"eval", "tracking", folder.path(), "--tracker", "kcf",
                                            "--frame-rates", "--shrink", "96x96", "--json"})
                                      .out)["kcf"];
  EXPECT_GT(scores["auc"], 0.75);
  EXPECT_EQ(scores["frame_rates"][5]["fps"], 1);
  EXPECT_LT(scores["frame_rates"][5]["auc"], 0.6);
}

TEST_F(Benchmarks, ThePublishedLayoutsLoad) {
  SKIP_WITHOUT_DATA();
  std::string seen;
  for (const Sequence& sequence : find_sequences(test::data("layouts")))
    seen +=
        fmt::format("{} {} {:.0f}; ", sequence.name, sequence.images.size(), sequence.truth[0]->x);
  EXPECT_EQ(seen, "Crossing 30 204; Girl 30 56; person9 5 798; bolt1 5 330; ");
}

TEST_F(Benchmarks, TheTrackersClearTheirBarsByAnIndependentScorerToo) {
  SKIP_WITHOUT_DATA();
  const json scores = json::parse(
      tagalong({"eval", "tracking", test::data("tracking"), "--json", "--out", folder.path()}).out);
  for (const auto& [name, bar] : {std::pair("kcf", 0.379), std::pair("struck", 0.354)}) {
    const double auc = scores[name]["auc"], wrong = scores[name]["wrong"];
    EXPECT_GE(auc, bar) << name;
    const std::string theirs = bench::run_process({"python3", test::data("../tools/score_boxes.py"),
                                                   test::data("tracking"), folder / name})
                                   .out;
    EXPECT_NEAR(std::stod(theirs.substr(theirs.rfind("auc") + 3)), auc, 0.001) << name;
    EXPECT_NEAR(std::stod(theirs.substr(theirs.rfind("wrong") + 5)), wrong, 0.001) << name;
  }
}

}  // namespace
}  // namespace tagalong
