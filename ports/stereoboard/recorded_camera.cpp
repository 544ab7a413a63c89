// QEMU has no camera, so frames come from input.bin in its working folder: 256x96 pairs, each after
// its time in microseconds as 4 bytes. It may grow. The time 0xFFFFFFFF ends the run.
#include "ports/board.hpp"
#include "ports/stereoboard/board.hpp"

namespace tagalong::stereoboard {
namespace {

constexpr int kWidth = 128;
constexpr int kHeight = 96;
constexpr uint32_t kEnd = ~0U;

struct Record {
  uint32_t time_us;
  uint8_t pair[kHeight][2 * kWidth];
} record;
size_t filled = 0;
uint32_t clock_us = 0;
board::HostFile input;

}  // namespace

tagalong_config open_camera() {
  input = {"input.bin", board::HostFile::Mode::kRead};
  return tagalong_default_config(&tagalong_person, kWidth, kHeight, 57.4F);
}

bool next_frame(tagalong_frame& frame) {
  filled += input.read(reinterpret_cast<uint8_t*>(&record) + filled, sizeof record - filled);
  if (filled >= sizeof record.time_us && record.time_us == kEnd) board::exit(0);
  if (filled < sizeof record) return false;
  filled = 0;
  clock_us = record.time_us;
  frame = {&record.pair[0][0], sizeof record.pair[0], TAGALONG_STEREO_PAIR, clock_us};
  return true;
}

uint32_t now_us() { return clock_us; }

}  // namespace tagalong::stereoboard
