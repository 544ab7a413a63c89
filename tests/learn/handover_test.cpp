#include "tests/support/host.hpp"

namespace tagalong {
namespace {

TEST(Handover, LearningCommandsAnswerThroughTheMainProgram) {
  const test::Outcome outcome = test::tagalong({"train", "--help"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::HasSubstr("SUBCOMMAND"));
}

TEST(Handover, TheMainProgramLoadsNoLearningLibrary) {
  const test::Outcome libraries = bench::run_process({"ldd", TAGALONG_BUILD_DIR "/bin/tagalong"});
  EXPECT_THAT(libraries.out, testing::HasSubstr("libopencv_core"));
  EXPECT_THAT(libraries.out, testing::Not(testing::ContainsRegex("libtorch|libonnxruntime")));
}

}  // namespace
}  // namespace tagalong
