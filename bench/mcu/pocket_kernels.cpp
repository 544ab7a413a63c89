#include "bench/mcu/workload.hpp"
#include "tests/support/pocket_kernel_checks.hpp"

// Stops with a kernel's name if, for any seed given, its tuned form differs from its definition.
int firmware_main() {
  static uint32_t seed;
  return tagalong::workload::serve(seed, [] {
    const char* kernel = tagalong::test::first_differing_kernel(seed);
    if (kernel != nullptr) tagalong::workload::require(tagalong::Status::refused(kernel));
    return seed;
  });
}
