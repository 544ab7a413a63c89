#include "bench/support/lock_inputs.hpp"

#include <opencv2/imgproc.hpp>

#include "bench/support/data.hpp"
#include "bench/support/drawn_sequence.hpp"
#include "bench/support/process.hpp"
#include "host/eval/sequences.hpp"
#include "host/io/images.hpp"

namespace tagalong::bench {
namespace {

using workload::LockInput;

constexpr int kFrames = 40;

void add_opening(const Sequence& sequence, std::vector<LockInput>& inputs) {
  Source source = sequence.open();
  for (int i = 0; i < kFrames; ++i) {
    const auto capture = source.next();
    if (!capture) return;
    const GreyView& image = capture->frame.image;
    LockInput& input = inputs.emplace_back();
    cv::Mat pixels(LockInput::kHeight, LockInput::kWidth, CV_8U, input.pixels);
    cv::resize(copy_of(image), pixels, pixels.size(), 0, 0, cv::INTER_AREA);
    if (i >= 28 && i < 33) cv::RNG(i).fill(pixels, cv::RNG::UNIFORM, 100, 140);
    if (i > 0) continue;
    const Box box = sequence.truth.front().value_or(Box());
    const float across = 1.0F * pixels.cols / image.width;
    const float down = 1.0F * pixels.rows / image.height;
    input.start = {box.x * across, box.y * down, box.width * across, box.height * down};
  }
}

}  // namespace

std::vector<LockInput> lock_inputs(size_t every) {
  const Scratch drawn;
  const auto real = real_data("tracking");
  if (!real) draw_sequence(drawn.path(), kFrames);
  const std::vector<Sequence> sequences = find_sequences(real.value_or(drawn.path()));
  std::vector<LockInput> inputs;
  for (size_t i = 0; i < sequences.size(); i += every) add_opening(sequences[i], inputs);
  return inputs;
}

FirmwareRun run_lock_firmware(const std::vector<LockInput>& inputs) {
  const std::string_view bytes(reinterpret_cast<const char*>(inputs.data()),
                               inputs.size() * sizeof(LockInput));
  return run_firmware(Chip::kCortexM4, "lock", bytes, sizeof(Track));
}

}  // namespace tagalong::bench
