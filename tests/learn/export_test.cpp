#include <fmt/ranges.h>

#include "bench/support/emulator.hpp"
#include "bench/support/networks.hpp"
#include "host/io/images.hpp"
#include "host/learn/onnx/onnx.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/pose_model.hpp"
#include "host/network/test_pattern.hpp"
#include "tests/support/host.hpp"

namespace tagalong::network {
namespace {

using bench::Chip;
using Words = std::vector<std::string>;

const fs::path root = TAGALONG_SOURCE_DIR;

// A folder with an export, and what else tests/data/use_export.c.in needs.
class ExportedSource : public testing::Test {
 protected:
  void SetUp() override {
    const ModelFile file = bench::random_model(frontnet_layers(80, 8));
    write_file(folder / "net.tgnn", file.bytes());
    const test::Outcome outcome =
        test::tagalong({"export", "--model", folder / "net.tgnn", "--out", folder / "my_net.cpp"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;

    const auto host = PoseModel(file).estimator(file.model().camera());
    cv::Mat1b ramp(48, 80);
    for (int i = 0; i < 48 * 80; ++i) ramp(i) = static_cast<uint8_t>(i % 80 * 3);
    std::string frames;
    std::string answers;
    for (const cv::Mat1b& frame : {cv::Mat1b(48, 80, uint8_t{0}), cv::Mat1b(48, 80, uint8_t{255}),
                                   ramp, cv::Mat1b(test_pattern(80, 48, 5))}) {
      const Pose pose = host->estimate(view_of(frame));
      const std::array answer{pose.head.x, pose.head.y, pose.head.z, pose.phi,
                              host->perceive({view_of(frame), {}}).confidence};
      frames += fmt::format("{{{}}},", fmt::join(frame[0], frame[0] + frame.total(), ","));
      answers += fmt::format("{{{:a}}},", fmt::join(answer, ","));
    }
    write_file(folder / "frames.h",
               fmt::format("static const unsigned char frames[][80 * 48] = {{{}}};\n"
                           "static const float answers[][5] = {{{}}};\n",
                           frames, answers));
  }

  void run(Words command, const Words& more) const {
    command.insert(command.end(), more.begin(), more.end());
    const test::Outcome outcome = bench::run_process(command, folder.path());
    ASSERT_EQ(outcome.status, 0) << fmt::format("{}\n{}", fmt::join(command, " "), outcome.err);
  }

  // With a C compiler's driver, so that no C++ library is linked, and with no path into the
  // project.
  void compile(const Words& compiler) const {
    run(compiler,
        {"-std=c++17", "-Wall", "-Wextra", "-Werror", "-fno-exceptions", "-c", "my_net.cpp"});
    run(compiler, {"-std=c99", "-Wall", "-Werror", "-I.", "-c", "-xc",
                   root / "tests/data/use_export.c.in", "-o", "use_export.o"});
  }

  void run_on(Chip chip, const Words& compiler, const std::string& board) const {
    compile(compiler);
    write_file(
        folder / "main.cpp",
        "extern \"C\" int check_export();\nint firmware_main() { return check_export(); }\n");
    const fs::path port = root / "ports" / board;
    run(compiler,
        {"-fno-exceptions", "-I", root, "main.cpp", root / "ports/board.cpp", port / "startup.cpp",
         "my_net.o", "use_export.o", "-nostartfiles", "-T", port / "link.ld", "-o", "use.elf"});
    run(emulator_command(chip, "use.elf"), {});
  }

  const test::Scratch folder;
};

TEST_F(ExportedSource, BuildsAloneAndGivesTheHostsAnswers) {
  compile({"cc", "-O1"});
  write_file(folder / "main.c",
             "int check_export(void);\nint main(void) { return check_export(); }\n");
  run({"cc", "main.c", "my_net.o", "use_export.o", "-o", "use"}, {});
  run({"./use"}, {});
}

TEST_F(ExportedSource, GivesThemOnCortexM4) {
  SKIP_WITHOUT_EMULATOR(Chip::kCortexM4);
  run_on(Chip::kCortexM4,
         {"arm-none-eabi-gcc", "-Os", "-mcpu=cortex-m4", "-mthumb", "-mfpu=fpv4-sp-d16",
          "-mfloat-abi=hard"},
         "stm32f405");
}

TEST_F(ExportedSource, GivesThemOnRv32imc) {
  SKIP_WITHOUT_EMULATOR(Chip::kRv32imc);
  run_on(
      Chip::kRv32imc,
      {"riscv64-unknown-elf-gcc", "-O2", "-march=rv32imc", "-mabi=ilp32", "--specs=picolibc.specs"},
      "rv32_virt");
}

TEST(ExportCommand, QuantisesOnnxAndEveryFormGivesPosesThroughTheMainProgram) {
  const test::Scratch folder;
  const fs::path frames = folder / "frames";
  fs::create_directory(frames);
  write_image(frames / "a.png", test_pattern(80, 48));
  const FloatNetwork floats = bench::with_random_weights(frontnet_layers(80, 4));
  write_file(folder / "float.onnx", onnx_bytes(floats));

  Words quantise{"export", folder / "float.onnx", "--out", folder / "net.tgnn"};
  const test::Outcome uncalibrated = test::tagalong(quantise);
  EXPECT_EQ(uncalibrated.status, 2);
  EXPECT_THAT(uncalibrated.err, testing::HasSubstr("--calibration"));
  quantise.insert(quantise.end(), {"--calibration", frames});
  ASSERT_EQ(test::tagalong(quantise).status, 0);
  ASSERT_EQ(test::tagalong({"export", folder / "net.tgnn", "--out", folder / "int8.onnx"}).status,
            0);

  const auto pose = [&](const char* model) {
    return test::tagalong({"pose", frames, "--model", folder / model}).out;
  };
  EXPECT_EQ(pose("int8.onnx"), pose("net.tgnn"));
  const float x = floats.run(view_of(test_pattern(80, 48)))[0];
  EXPECT_THAT(pose("float.onnx"), testing::HasSubstr(fmt::format("a.png,{:.4f},", x)));
}

TEST(ExportCommand, RefusesAnUnknownFormatAndOverwritingTheModel) {
  const test::Scratch folder;
  fs::copy_file(root / "tests/data/pose_v1.tgnn", folder / "net.tgnn");
  EXPECT_EQ(test::tagalong({"export", folder / "net.tgnn", "--out", folder / "net.tflite"}).status,
            2);
  EXPECT_EQ(test::tagalong({"export", folder / "net.tgnn", "--out", folder / "net.tgnn"}).status,
            2);
}

}  // namespace
}  // namespace tagalong::network
