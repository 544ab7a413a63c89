#pragma once

#include <gmock/gmock.h>

#include "bench/support/data.hpp"
#include "bench/support/process.hpp"
#include "host/io/files.hpp"

#define SKIP_WITHOUT_DATA() \
  if (!::tagalong::bench::real_data("")) GTEST_SKIP() << "TAGALONG_DATA is not set"

// Needs bench/support/emulator.hpp.
#define SKIP_WITHOUT_EMULATOR(chip)                                                  \
  if (const auto missing = ::tagalong::bench::missing_tools(chip); !missing.empty()) \
  GTEST_SKIP() << missing

#define EXPECT_ERROR(statement, text)     \
  EXPECT_THAT([&] { (void)(statement); }, \
              ::testing::ThrowsMessage<std::exception>(::testing::HasSubstr(text)))

namespace tagalong::test {

using bench::Outcome;
using bench::Scratch;

inline fs::path data(const fs::path& relative) { return bench::real_data(relative).value(); }

// Runs the program as a user would.
inline Outcome tagalong(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), TAGALONG_BUILD_DIR "/bin/tagalong");
  return bench::run_process(arguments);
}

}  // namespace tagalong::test
