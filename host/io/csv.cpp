#include "host/io/csv.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>
#include <cmath>

#include "host/io/text.hpp"

namespace tagalong {
namespace {

constexpr size_t kMaxTitleLines = 50;
constexpr std::string_view kFormulaStarts = "=+-@\t\r";

// Takes one record off the front of `text`; nothing if its quotes are broken.
std::optional<std::vector<std::string>> take_record(std::string_view& text, char separator) {
  namespace x3 = boost::spirit::x3;
  const auto any = x3::standard_wide::char_;
  const auto quoted = x3::rule<struct Quoted, std::string>{} =
      *x3::lit(' ') >> '"' >> *((any - '"') | ("\"\"" >> x3::attr('"'))) >> '"' >> *x3::lit(' ');
  const auto bare = x3::rule<struct Bare, std::string>{} =
      !x3::lit('"') >> *(any - separator - '\n');
  const auto cell = x3::rule<struct Cell, std::string>{} = (&quoted >> quoted) | bare;
  std::vector<std::string> cells;
  const auto* next = text.begin();
  if (!x3::parse(next, text.end(), (cell % separator) >> ('\n' | x3::eoi), cells)) {
    return std::nullopt;
  }
  text = {next, text.end()};
  for (std::string& value : cells) value = std::string(trimmed(value));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::vector<std::string> column_names(std::string_view line, char separator) {
  auto names = take_record(line, separator).value_or(std::vector<std::string>());
  for (std::string& name : names) {
    name = lower_case(name);
    std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
  }
  return names;
}

}  // namespace

Csv::Csv(const std::filesystem::path& path, const std::vector<std::string_view>& required)
    : path_(path) {
  const std::string contents = read_text(path);
  std::string_view text = contents;
  size_t line = 1;
  std::vector<std::string_view> missing = required;
  for (; columns_.empty() && !text.empty() && line <= kMaxTitleLines; ++line) {
    const std::string_view candidate = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(candidate.size() + 1, text.size()));
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::vector<std::string> names = column_names(candidate, separator);
      std::vector<std::string_view> absent = required;
      std::erase_if(absent, [&](auto name) { return std::ranges::count(names, name) > 0; });
      if (absent.size() < missing.size()) missing = absent;
      if (absent.empty() && names.size() > columns_.size()) {
        columns_ = names;
        separator_ = separator;
      }
    }
  }
  if (columns_.empty()) {
    throw Error("{}: no column {}; the header needs {}", path, fmt::join(missing, ", "),
                fmt::join(required, ", "));
  }
  for (const std::string& name : columns_) {
    if (!name.empty() && std::ranges::count(columns_, name) > 1) {
      throw Error("{}:{}: two columns are named {}", path, line - 1, name);
    }
  }

  while (!text.empty()) {
    Row row;
    row.table_ = this;
    row.line_ = line;
    const auto* start = text.begin();
    auto cells = take_record(text, separator_);
    if (!cells) throw Error("{}: a quoted cell is not closed properly", row.place());
    line += std::count(start, text.begin(), '\n');
    if (cells->size() > columns_.size()) {
      throw Error("{}: {} cells under a header of {}", row.place(), cells->size(), columns_.size());
    }
    row.cells_ = std::move(*cells);
    if (!row.cells_.empty()) rows_.push_back(std::move(row));
  }
}

bool Csv::has(std::string_view column) const { return std::ranges::count(columns_, column) > 0; }

std::string_view Csv::Row::text(std::string_view column) const {
  const size_t index = std::ranges::find(table_->columns_, column) - table_->columns_.begin();
  return index < cells_.size() ? cells_[index] : std::string_view();
}

double Csv::Row::number(std::string_view column) const {
  std::string cell(text(column));
  if (cell.empty()) throw Error("{}: {} is empty", place(), column);
  // Where the comma does not separate cells, spreadsheets use it as the decimal mark.
  if (table_->separator_ != ',') std::ranges::replace(cell, ',', '.');
  const std::optional<double> value = parse_number(cell);
  if (!value || !std::isfinite(*value)) {
    throw Error("{}: {} is {:?}, not a finite number", place(), column, text(column).substr(0, 40));
  }
  return *value;
}

std::optional<double> Csv::Row::number_or_empty(std::string_view column) const {
  return text(column).empty() ? std::nullopt : std::optional(number(column));
}

std::filesystem::path Csv::Row::path(std::string_view column) const {
  return path(column, table_->path_.parent_path());
}

std::filesystem::path Csv::Row::path(std::string_view column,
                                     const std::filesystem::path& folder) const {
  std::string name(text(column));
  if (name.empty()) throw Error("{}: {} is empty", place(), column);
  std::ranges::replace(name, '\\', '/');
  return (folder / name).lexically_normal();
}

std::string Csv::Row::place() const { return fmt::format("{}:{}", table_->path_, line_); }

std::string csv_text(std::string_view text) {
  std::string cell(text);
  if (cell.find_first_of(kFormulaStarts) == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

std::string csv_path(const std::filesystem::path& path) {
  const std::string name = path.generic_string();
  return csv_text(name.find_first_of(kFormulaStarts) == 0 ? "./" + name : name);
}

}  // namespace tagalong
