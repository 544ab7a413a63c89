#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/error.hpp"

namespace tagalong {

// A CSV file as people save it: commas, semicolons or tabs; titles above the header; empty rows;
// column names in any case. Every error names the file, the line and the cause.
class Csv {
 public:
  class Row {
   public:
    // Empty where the cell is, or where the file has no such column.
    std::string_view text(std::string_view column) const;
    // Finite, or else an error.
    double number(std::string_view column) const;
    std::optional<double> number_or_empty(std::string_view column) const;
    // The cell as a path from the file's folder, or from another.
    std::filesystem::path path(std::string_view column) const;
    std::filesystem::path path(std::string_view column, const std::filesystem::path& folder) const;
    std::string place() const;  // "file:line"

   private:
    friend Csv;
    const Csv* table_ = nullptr;
    size_t line_ = 0;
    std::vector<std::string> cells_;
  };

  // The header is the first row that has all of `required`. Columns are named in lower case with
  // underscores, and match "Box X" or "box-x" too.
  Csv(const std::filesystem::path& path, const std::vector<std::string_view>& required);
  Csv(const Csv&) = delete;
  Csv& operator=(const Csv&) = delete;

  bool has(std::string_view column) const;
  const std::vector<std::string>& columns() const { return columns_; }
  const std::vector<Row>& rows() const { return rows_; }

 private:
  std::filesystem::path path_;
  char separator_ = ',';
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
};

// Text as a cell that a spreadsheet will not run as a formula.
std::string csv_text(std::string_view text);
// The same for a relative path, which still names the same file.
std::string csv_path(const std::filesystem::path& path);

}  // namespace tagalong
