#include "host/io/text.hpp"

#include <algorithm>
#include <charconv>

#include "host/io/error.hpp"
#include "host/io/files.hpp"

namespace tagalong {

std::string read_text(const fs::path& path) {
  const std::string bytes = read_file(path, 256 * kMiB);
  if (bytes.find('\0') != std::string::npos) {
    throw Error("{}: not UTF-8 text (UTF-16 or a workbook?); save it as UTF-8", path);
  }
  std::string text;
  text.reserve(bytes.size());
  for (size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (bytes[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
  return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (text = trimmed(text); !text.empty();) {
    const size_t end = std::min(text.find_first_of(",; \t"), text.size());
    const std::optional<double> number = parse_number(text.substr(0, end));
    if (!number) return std::nullopt;
    numbers.push_back(*number);
    text = trimmed(text.substr(end));
    if (text.starts_with(',') || text.starts_with(';')) text = trimmed(text.substr(1));
  }
  return numbers;
}

}  // namespace tagalong
