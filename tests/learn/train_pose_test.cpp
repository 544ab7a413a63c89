#include <nlohmann/json.hpp>

#include "bench/support/drawn_poses.hpp"
#include "host/io/csv.hpp"
#include "host/io/images.hpp"
#include "host/learn/pose/experiment_sets.hpp"
#include "host/pose/scores.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

class TrainPose : public testing::Test {
 protected:
  Words common() const {
    return {folder.path(), "--backgrounds", folder / "backgrounds",
            "--threads=1", "--device=cpu",  "--network=80x32"};
  }
  Words train(const std::string& model) const {
    return Words{"train", "pose"} + common() + Words{"--out", folder / model};
  }
  std::string bytes(const fs::path& name) const { return read_file(folder / name, 64 * kMiB); }

  // Sends the signal once the second epoch has been reported.
  test::Outcome interrupted(const std::string& signal, const Words& arguments) const {
    const std::string script =
        "exec \"$@\" 2> >(while read -r line; do [[ $line == 'epoch 2/'* ]] && kill -$0 $$; done)";
    const std::string program = TAGALONG_BUILD_DIR "/bin/tagalong";
    return bench::run_process(Words{"bash", "-c", script, signal, program} + arguments);
  }

  void expect_refusal(const Words& arguments, const std::string& cause, int status = 1) const {
    const test::Outcome outcome = test::tagalong(arguments);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("epoch 1/")));
  }

  // What `pose` answers for the subject who was in neither training nor validation.
  PoseScores score_at_home(const std::string& model) const {
    const std::vector<PoseRecord> home = PoseData{folder.path(), {}, {}, {{}, {"home"}}}.records();
    fs::create_directory(folder / "home");
    for (const PoseRecord& record : home) {
      fs::copy(record.image, folder / "home", fs::copy_options::skip_existing);
    }
    const test::Outcome posed =
        test::tagalong({"pose", folder / "home", "--model", folder / model, "--camera",
                        folder / kCameraFile, "--out", folder / "poses.csv"});
    EXPECT_EQ(posed.status, 0) << posed.err;
    const Csv table(folder / "poses.csv", {"file", "x", "y", "z", "phi"});
    PosePredictions answers;
    for (const Csv::Row& row : table.rows()) {
      auto& answer = answers.emplace_back();
      if (row.text("x").empty()) continue;
      answer.emplace();
      for (size_t v = 0; v < answer->size(); ++v) (*answer)[v] = row.number(kPoseVariableNames[v]);
    }
    return score_poses(home, answers);
  }

  const test::Scratch folder;
  const Words brief{"--epochs=1", "--steps=2", "--batch=4", "--fine-tune-steps=0"};
};

TEST_F(TrainPose, GoesFromADataSetToFirmwareSourceAndAnswers) {
  bench::draw_pose_data(folder.path(), 60);
  const test::Outcome trained =
      test::tagalong(train("model.tgnn") +
                     Words{"--rooms=lab", "--no-pitch", "--epochs=2", "--steps=150", "--batch=16",
                           "--fine-tune-steps=20", "--json", "--float-out", folder / "float.onnx"});
  ASSERT_EQ(trained.status, 0) << trained.err;
  const auto scores = nlohmann::json::parse(trained.out);
  EXPECT_THAT(scores["held_out"].get<std::string>(), testing::MatchesRegex("subject s[1-5]"));
  EXPECT_LE(scores["int8_r2_loss"].get<double>(), 0.01);
  EXPECT_THAT(bytes("model.report.html"), HasSubstr("sum of the four L1 losses"));

  for (const char* name : {"net.cpp", "net.onnx"}) {
    const test::Outcome exported =
        test::tagalong({"export", folder / "model.tgnn", "--out", folder / name});
    ASSERT_EQ(exported.status, 0) << exported.err;
  }
  write_file(folder / "main.cpp", R"(#include "net.h"
      alignas(8) char workspace[NET_WORKSPACE_BYTES];
      int main() {
        return net_init(workspace, sizeof workspace, nullptr) || net_first_differing_layer() != -1;
      })");
  const test::Outcome built = bench::run_process({"c++", "main.cpp", "net.cpp"}, folder.path());
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(bench::run_process({folder / "a.out"}).status, 0);

  const PoseScores integers = score_at_home("model.tgnn");
  const PoseScores floats = score_at_home("float.onnx");
  EXPECT_LE(integers.missed, 3);
  EXPECT_NEAR(score_at_home("net.onnx").position_error, integers.position_error, 1e-4);
  for (const int v : {kPoseX, kPoseY, kPoseZ}) {
    EXPECT_GT(integers.r2[v], 0.6) << kPoseVariableNames[v];
    EXPECT_NEAR(integers.r2[v], floats.r2[v], 0.01) << kPoseVariableNames[v];
  }
}

TEST_F(TrainPose, ResumesExactlyAfterAKillOrAnInterrupt) {
  bench::draw_pose_data(folder.path(), 4);
  const Words schedule{"--epochs=8", "--steps=12", "--batch=4", "--fine-tune-steps=2"};
  ASSERT_EQ(test::tagalong(train("whole.tgnn") + schedule).status, 0);
  for (const auto& [signal, status] : {std::pair<std::string, int>("KILL", 137), {"TERM", 1}}) {
    const Words command = train(signal + ".tgnn") + schedule;
    EXPECT_EQ(interrupted(signal, command).status, status);
    EXPECT_FALSE(fs::exists(folder / (signal + ".tgnn")));
    const test::Outcome resumed = test::tagalong(command);
    EXPECT_THAT(resumed.err, testing::ContainsRegex("resuming after step [1-8][0-9] of 96"));
    for (const std::string extension : {".checkpoint", ".tgnn"}) {
      EXPECT_TRUE(bytes(signal + extension) == bytes("whole" + extension)) << signal << extension;
    }
  }
}

TEST_F(TrainPose, ResumesOnlyWithTheSameSettingsAndData) {
  bench::draw_pose_data(folder.path(), 2);
  const Words command = train("model.tgnn") + brief;
  ASSERT_EQ(test::tagalong(command).status, 0);
  const std::string checkpoint = bytes("model.checkpoint");
  expect_refusal(command + Words{"--learning-rate=0.01"},
                 "--learning-rate was 0.001 and is now 0.01");
  for (const auto& [name, cause] : {std::pair("backgrounds/3.png", "the set of backgrounds was 16"),
                                    {"frames/s2_0.png", " frames was "},
                                    {"masks/frames/s2_0.png", " frames was "}}) {
    const std::string original = bytes(name);
    write_image(folder / name, 255 - read_grey(folder / name));
    expect_refusal(command, cause);
    write_file(folder / name, original);
  }
  EXPECT_TRUE(bytes("model.checkpoint") == checkpoint);

  write_file(folder / "model.checkpoint", checkpoint.substr(0, checkpoint.size() / 2));
  expect_refusal(command, "model.checkpoint: the checkpoint is damaged");
  write_file(folder / "model.checkpoint", "PK\3\4 what PyTorch saves");
  expect_refusal(command, "model.checkpoint: not a checkpoint");
  EXPECT_EQ(test::tagalong(command + Words{"--restart"}).status, 0);
  EXPECT_TRUE(bytes("model.checkpoint") == checkpoint);
}

TEST_F(TrainPose, NamesBadInputBeforeTraining) {
  bench::draw_pose_data(folder.path(), 2);
  expect_refusal(train("model.onnx") + brief, "must end in .tgnn", 2);
  expect_refusal(train("missing/model.tgnn") + brief, "missing/model.tgnn: cannot write");
  fs::remove(folder / "masks/frames/s3_1.png");
  expect_refusal(train("model.tgnn") + brief, "s3_1.png");
}

TEST_F(TrainPose, TheExperimentTrainsEachSeedBothWays) {
  bench::draw_pose_data(folder.path(), 4);
  const test::Outcome outcome =
      test::tagalong(Words{"experiment", "backgrounds"} + common() + brief +
                     Words{"--seeds=2", "--json", "--out", folder / "runs"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto scores = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(scores["new_room"]["float"]["frames"], 4);
  EXPECT_EQ(scores["training_room"]["int8"]["frames"], 8);
  std::set<double> errors;
  for (const auto& run : scores["new_room"]["float"]["models"])
    errors.insert(run["position_error_m"].get<double>());
  EXPECT_EQ(errors.size(), 4);
  EXPECT_THAT(bytes("runs/report.html"), HasSubstr("12 frames of s1, s3, s4 in lab"));

  // Each run is what `train pose` would make of the training subjects alone.
  ASSERT_EQ(
      test::tagalong(train("alone.tgnn") + brief + Words{"--subjects=s1,s3,s4", "--seed=2"}).status,
      0);
  EXPECT_TRUE(bytes("alone.tgnn") == bytes("runs/BgAug-2.tgnn"));
}

TEST_F(TrainPose, TheExperimentNeedsPeopleAndARoomToTestOn) {
  bench::draw_pose_data(folder.path(), 1);
  const PoseSet all = load_pose_set({folder.path(), {}, {}, {}}, WithMasks::kNo);
  using learn::divide_for_experiment;
  EXPECT_EQ(learn::describe_frames(divide_for_experiment(all, {{"s1", "s4"}, {}}).training),
            "3 frames of s2, s3, s5 in lab");
  EXPECT_ERROR(divide_for_experiment(all, {{"s9"}, {}}), "s9");
  EXPECT_ERROR(divide_for_experiment(all, {{}, {"lab", "home"}}), "nothing to train on");
  EXPECT_ERROR(divide_for_experiment(subset(all, {{}, {"lab"}}), {}), "a second room");
  EXPECT_ERROR(divide_for_experiment(subset(all, {{"s1", "s6"}, {}}), {}), "a subject");
}

}  // namespace
}  // namespace tagalong
