#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagalong {

// A UTF-8 file of up to 256 MiB, without its byte-order mark and with "\n" ending each line.
std::string read_text(const std::filesystem::path& path);

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

// The whole of `text` as a number, which may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);
// Numbers between commas, semicolons, tabs or spaces. Nothing if any is not a number.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

}  // namespace tagalong
