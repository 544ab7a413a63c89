#include "bench/support/kcf_inputs.hpp"

#include <algorithm>

#include "bench/support/data.hpp"
#include "bench/support/drawn_walk.hpp"
#include "host/io/images.hpp"
#include "host/io/source.hpp"

namespace tagalong::bench {
namespace {

using workload::KcfInput;

KcfInput input_of(const GreyView& image) {
  KcfInput input;
  copy_of(image).copyTo(cv::Mat(KcfInput::kHeight, KcfInput::kWidth, CV_8U, input.pixels));
  return input;
}

// From the frame on which the head and shoulders are labelled, until the person covers the lens.
std::vector<KcfInput> recorded_walk(const std::filesystem::path& folder) {
  constexpr size_t kFirst = 116;
  Source source({.name = folder, .layout = Layout::kStereo});
  std::vector<KcfInput> inputs;
  while (const auto capture = source.next()) {
    if (capture->index >= kFirst) inputs.push_back(input_of(capture->frame.image));
  }
  inputs.at(0).start = {44, 8, 24, 28};
  return inputs;
}

std::vector<KcfInput> drawn_walk() {
  const DrawnWalk walk;
  std::vector<KcfInput> inputs;
  inputs.reserve(150);
  for (int i = 0; i < 150; ++i) inputs.push_back(input_of(view_of(walk.frame(i))));
  inputs[0].start = DrawnWalk::box(DrawnWalk::position(0));
  return inputs;
}

}  // namespace

std::vector<KcfInput> kcf_inputs() {
  const auto folder = real_data("stereoboard/walk");
  const std::vector<KcfInput> walk = folder ? recorded_walk(*folder) : drawn_walk();
  std::vector<KcfInput> inputs = walk;
  // The costliest frames: large boxes, jumps that need a second search, and a spell upside down.
  for (const Box& box : {walk[0].start.scaled(2), Box{0, 0, KcfInput::kWidth, KcfInput::kHeight}}) {
    for (int i = 0; i < 25; ++i) {
      KcfInput& input = inputs.emplace_back(walk.at(5 * i));
      if (i == 0) input.start = box;
      if (i >= 15 && i < 20) std::ranges::reverse(input.pixels);
    }
  }
  return inputs;
}

FirmwareRun run_kcf_firmware(const std::vector<KcfInput>& inputs) {
  const std::string_view bytes(reinterpret_cast<const char*>(inputs.data()),
                               inputs.size() * sizeof(KcfInput));
  return run_firmware(Chip::kCortexM4, "kcf", bytes, sizeof(Track));
}

}  // namespace tagalong::bench
