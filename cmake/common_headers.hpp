// The libraries' headers that most host files parse. The build and .ci/lint each precompile them.
#include <fmt/ranges.h>
#include <fmt/std.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#ifdef CLI11_COMPILE
#include <CLI/CLI.hpp>
#endif
#ifdef TAGALONG_TESTS
#include <gmock/gmock.h>
#endif
