#include "core/trackers/kcf.hpp"

#include "bench/mcu/tracker_input.hpp"
#include "bench/mcu/workload.hpp"

int firmware_main() {
  using namespace tagalong;
  static workload::KcfInput input;
  static Kcf tracker;
  static uint8_t memory[81'000];
  Arena arena(memory, sizeof memory);
  workload::require(tracker.init(KcfSettings::pocket(), arena));
  return workload::serve(input, [] { return input.feed(tracker); });
}
