#include "host/io/box_file.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <regex>

#include "host/io/error.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

std::optional<Box> box_from(std::vector<double> values, int origin) {
  if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e7; })) return {};
  if (values.size() == 8) {
    const auto [left, right] = std::minmax({values[0], values[2], values[4], values[6]});
    const auto [top, bottom] = std::minmax({values[1], values[3], values[5], values[7]});
    values = {left, top, right - left, bottom - top};
  }
  if (values[2] <= 0 || values[3] <= 0) return {};
  return Box{static_cast<float>(values[0] - origin), static_cast<float>(values[1] - origin),
             static_cast<float>(values[2]), static_cast<float>(values[3])};
}

std::optional<std::vector<double>> values_of(std::string line) {
  std::erase(line, '"');
  // Beside semicolons or tabs, a comma is a spreadsheet's decimal mark.
  const auto count = [&line](char mark) { return std::ranges::count(line, mark); };
  if (count(';') >= 3 || (count('\t') >= 3 && line.find(",\t") == std::string::npos))
    std::ranges::replace(line, ',', '.');
  const bool is_mask = line.starts_with('m');
  auto values = parse_numbers(
      std::string_view(line).substr(is_mask ? 1 : 0, line.find_last_not_of(",; \t") + 1));
  // A mask starts with its bounds, and some trackers put a score after the box.
  if (values && ((is_mask && values->size() > 4) || values->size() == 5)) values->resize(4);
  return values;
}

// A title or column names, as against a damaged row, which still ends in numbers.
bool is_heading(std::string_view line) {
  static const std::regex ends_in_numbers(R"(([,;\s]+"?[-+.\d]+"?){2}[,;\s]*$)");
  return line.size() < 500 &&
         std::isalpha(
             static_cast<uint8_t>(line[line.starts_with('"') && line.size() > 1 ? 1 : 0])) != 0 &&
         !std::regex_search(line.begin(), line.end(), ends_in_numbers);
}

}  // namespace

Boxes read_boxes(const std::filesystem::path& path, int origin) {
  const std::string text = read_text(path);
  Boxes boxes;
  size_t number = 0;
  for (const auto part : std::views::split(text, '\n')) {
    ++number;
    const std::string_view line = trimmed({part.begin(), part.end()});
    if (line.find_first_not_of(",; \t") == std::string_view::npos) continue;
    const auto values = values_of(std::string(line));
    if (line.starts_with('#') || (boxes.empty() && !values && is_heading(line))) continue;
    if (!values || (values->size() != 4 && values->size() != 8)) {
      throw Error("{}:{}: {:?} is not x,y,w,h or a polygon of 8 numbers", path, number,
                  line.substr(0, 60));
    }
    boxes.push_back(box_from(*values, origin));
  }
  return boxes;
}

std::string box_line(const std::optional<Box>& box) {
  if (!box) return "NaN,NaN,NaN,NaN\n";
  return fmt::format("{:.2f},{:.2f},{:.2f},{:.2f}\n", box->x, box->y, box->width, box->height);
}

}  // namespace tagalong
