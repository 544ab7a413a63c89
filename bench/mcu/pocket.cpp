#include "bench/mcu/workload.hpp"
int firmware_main() {
  static uint32_t x;
  return tagalong::workload::serve(x, [] { return x; });
}
