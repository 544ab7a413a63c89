#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "host/report/plot.hpp"

namespace tagalong {

// Rows of cells; the first row is the header.
using Table = std::vector<std::vector<std::string>>;

// In aligned columns, for a terminal.
std::string to_text(const Table& table);

// A JPEG that a page can hold in itself.
std::string data_url(const cv::Mat& image, int quality = 95);

// A self-contained HTML page. All text is escaped. Plots and pictures flow side by side.
class Report {
 public:
  explicit Report(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void table(const Table& table);
  void plot(const Plot& plot);
  void picture(const cv::Mat& image, std::string_view caption);
  // Inserted as it is, so the caller escapes whatever came from users.
  void markup(std::string_view html) { body_ += html; }

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace tagalong
