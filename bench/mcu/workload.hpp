#pragma once

#include "core/base/status.hpp"
#include "ports/board.hpp"

// The firmware's half of bench/support/emulator.hpp.
namespace tagalong::workload {

inline void require(Status status) {
  if (status.ok()) return;
  board::print(status.reason());
  board::exit(1);
}

// Fills `input` from input.bin again and again, and calls `step()` each time. output.bin gets the
// instructions and the bytes of the result of each call, and at the end the board's footprint.
template <class Input, class Step>
int serve(Input& input, Step step) {
  const board::HostFile in("input.bin", board::HostFile::Mode::kRead);
  const board::HostFile out("output.bin", board::HostFile::Mode::kWrite);
  constexpr size_t kInputBytes = sizeof(Input);
  while (in.read(&input, kInputBytes) == kInputBytes) {
    const uint32_t before = board::instruction_count();
    const auto result = step();
    const uint32_t instructions = board::instruction_count() - before;
    out.write(&instructions, sizeof instructions);
    out.write(&result, sizeof result);
  }
  const board::Footprint footprint = board::footprint();
  out.write(&footprint, sizeof footprint);
  return 0;
}

}  // namespace tagalong::workload
