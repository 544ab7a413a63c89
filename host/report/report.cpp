#include "host/report/report.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <opencv2/imgcodecs.hpp>

namespace tagalong {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 sans-serif; color: #222; background: #fff; max-width: 1330px; margin: 2em auto; padding: 0 1em }
p { max-width: 52em }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left }
svg, figure { display: inline-block; vertical-align: top; margin: .5em; max-width: 100% }
figure { width: min-content }
figcaption { font-size: 13px; overflow-wrap: anywhere }
)";

std::string base64(const std::string& bytes) {
  std::vector<uint8_t> text(bytes.size() / 3 * 4 + 5);
  const int length = EVP_EncodeBlock(text.data(), reinterpret_cast<const uint8_t*>(bytes.data()),
                                     static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + length};
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, escape_markup(text));
}

}  // namespace

std::string to_text(const Table& table) {
  std::vector<size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += i == 0 ? fmt::format("{:<{}}", row[i], widths[i])
                     : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text += '\n';
  }
  return text;
}

std::string data_url(const cv::Mat& image, int quality) {
  std::vector<uint8_t> bytes;
  cv::imencode(".jpg", image, bytes, {cv::IMWRITE_JPEG_QUALITY, quality});
  return "data:image/jpeg;base64," + base64({bytes.begin(), bytes.end()});
}

Report::Report(std::string_view title) : title_(title) {}

void Report::heading(std::string_view text) { body_ += element("h2", text) + '\n'; }
void Report::paragraph(std::string_view text) { body_ += element("p", text) + '\n'; }
void Report::plot(const Plot& plot) { body_ += to_svg(plot) + '\n'; }

void Report::table(const Table& table) {
  body_ += "<table>";
  for (const auto& row : table) {
    body_ += "<tr>";
    for (const std::string& cell : row) body_ += element(&row == table.data() ? "th" : "td", cell);
    body_ += "</tr>\n";
  }
  body_ += "</table>\n";
}

void Report::picture(const cv::Mat& image, std::string_view caption) {
  body_ += fmt::format("<figure><img alt=\"\" src=\"{}\">{}</figure>\n", data_url(image),
                       element("figcaption", caption));
}

std::string Report::html() const {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><meta "
      "charset=\"utf-8\">{}<style>{}</style>\n{}\n{}</html>\n",
      element("title", title_), kStyle, element("h1", title_), body_);
}

}  // namespace tagalong
