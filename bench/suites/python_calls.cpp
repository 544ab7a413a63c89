#include "bench/benchmark.hpp"
#include "bench/support/process.hpp"
#include "host/io/error.hpp"

namespace tagalong::bench {
namespace {

const Benchmark python("host", "python", [] {
  const Outcome outcome =
      run_process({"python", TAGALONG_SOURCE_DIR "/bench/suites/python_calls.py",
                   TAGALONG_BUILD_DIR "/python"});
  if (outcome.status != 0) throw Error("python_calls.py failed:\n{}", outcome.err);
  return Figures::parse(outcome.out);
});

}  // namespace
}  // namespace tagalong::bench
