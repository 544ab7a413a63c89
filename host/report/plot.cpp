#include "host/report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <cmath>
#include <map>
#include <set>

#include "host/report/quantile.hpp"

namespace tagalong {
namespace {

using Style = Series::Style;

constexpr double kLeft = 58, kRight = 408, kTop = 30, kBottom = 250, kWidth = 424;
constexpr double kLegendTop = 306, kLegendRow = 16;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array kPalette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                              "#e69f00", "#56b4e9", "#000000", "#999999"};

// Maps values to a span of the picture, and chooses round ones to label.
class Axis {
 public:
  Axis(double low, double high, double from, double to, bool logarithmic)
      : logarithmic_(logarithmic), low_(warp(low)), high_(warp(high)), from_(from), to_(to) {
    if (!(low_ <= high_)) low_ = high_ = 0;
    if (high_ - low_ < 1e-9) {
      low_ -= 0.5;
      high_ += 0.5;
    }
  }

  double operator()(double value) const {
    return from_ + std::clamp((warp(value) - low_) / (high_ - low_), 0.0, 1.0) * (to_ - from_);
  }

  std::vector<double> ticks() const {
    const double rough = (high_ - low_) / 6;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double round = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    const double step = logarithmic_ ? std::ceil(rough) : round;
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(low_ / step - 1e-6)); i <= high_ / step + 1e-6; ++i) {
      values.push_back(logarithmic_ ? std::pow(10, i * step) : i * step);
    }
    return values;
  }

 private:
  double warp(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  double low_, high_, from_, to_;
};

std::pair<double, double> extent(const Plot& plot, std::vector<double> Series::* values) {
  double low = INFINITY, high = -INFINITY;
  for (const Series& series : plot.series) {
    if (series.style == Style::kBars) low = std::min(low, 0.0), high = std::max(high, 0.0);
    for (const double value : series.*values) {
      if (std::isfinite(value)) low = std::min(low, value), high = std::max(high, value);
    }
  }
  return {low, high};
}

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view extra = {}) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor,
                     extra, escape_markup(text));
}

std::string grid(const Plot& plot, const Axis& x, const Axis& y) {
  std::string svg;
  for (const double value : y.ticks()) {
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#e4e4e4"/>)", kLeft, y(value), kRight);
    svg += label(kLeft - 5, y(value) + 4, "end", fmt::format("{:g}", value));
  }
  for (size_t i = 0; i < plot.categories.size(); ++i) {
    svg += label(x(static_cast<double>(i)), kBottom + 16, "middle", plot.categories[i]);
  }
  for (const double value : plot.categories.empty() ? x.ticks() : std::vector<double>()) {
    svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#e4e4e4"/>)", x(value), kTop, kBottom);
    svg += label(x(value), kBottom + 16, "middle", fmt::format("{:g}", value));
  }
  svg += fmt::format(R"(<path d="M{} {}V{}H{}" stroke="#555" fill="none"/>)", kLeft, kTop, kBottom,
                     kRight);
  svg += label((kLeft + kRight) / 2, 18, "middle", plot.title, R"(font-weight="bold")");
  svg += label((kLeft + kRight) / 2, kBottom + 34, "middle", plot.x_label);
  return svg +
         label(-(kTop + kBottom) / 2, 13, "middle", plot.y_label, "transform=\"rotate(-90)\"");
}

std::string boxes(const char* colour, const std::vector<std::array<double, 2>>& points) {
  std::map<double, std::vector<double>> columns;
  for (const auto& [x, y] : points) {
    if (std::isfinite(x + y)) columns[x].push_back(y);
  }
  std::string path;
  for (const auto& [x, values] : columns) {
    const auto at = [&](double share) { return quantile(values, share); };
    path += fmt::format(
        "M{0:.1f} {1:.1f}h-3h6h-3V{2:.1f}h-7V{4:.1f}h14V{2:.1f}H{0:.1f}M{0:.1f} {3:.1f}h-7h14"
        "M{0:.1f} {4:.1f}V{5:.1f}h-3h6",
        x, at(0), at(0.25), at(0.5), at(0.75), at(1));
  }
  return fmt::format(R"(<path d="{}" stroke="{}" stroke-width="1.3" fill="none"/>)", path, colour);
}

// One series through points of the picture. Bars rise from `base`.
std::string marks(Style style, const char* colour, const std::vector<std::array<double, 2>>& points,
                  double base, double bar_width) {
  if (style == Style::kBoxes) return boxes(colour, points);
  std::string line, spots, shapes;
  bool joined = false;
  for (const auto& [x, y] : points) {
    const bool was_joined = std::exchange(joined, std::isfinite(x + y));
    if (!joined) continue;
    if (style == Style::kBars) {
      shapes += fmt::format("M{:.1f} {:.1f}V{:.1f}h{:.1f}V{:.1f}z", x - bar_width / 2, base, y,
                            bar_width, base);
    } else if (style == Style::kDiamonds) {
      shapes += fmt::format("M{:.1f} {:.1f}l6 -6l6 6l-6 6z", x - 6, y);
    } else {
      if (style != Style::kDots)
        line += fmt::format("{}{:.1f} {:.1f}", was_joined ? 'L' : 'M', x, y);
      if (style == Style::kDots || style == Style::kMarkedLine) {
        spots += fmt::format("M{:.1f} {:.1f}h0", x, y);
      }
    }
  }
  const bool faint = style == Style::kDots && points.size() > 50;
  return fmt::format(
      R"(<g stroke="{0}" fill="none"><path d="{1}" stroke-width="1.6" stroke-dasharray="{2}"/>)"
      R"(<path d="{3}" stroke-linecap="round" stroke-width="{4}" opacity="{5}"/>)"
      R"(<path d="{6}" fill="{0}" stroke="#fff"/></g>)",
      colour, line, style == Style::kDashed ? "5 3" : "none", spots, faint ? 3 : 5,
      faint ? 0.5 : 1.0, shapes);
}

}  // namespace

std::string to_svg(const Plot& plot) {
  const auto categories = static_cast<double>(plot.categories.size());
  const auto [left, right] =
      categories > 0 ? std::pair(-0.5, categories - 0.5) : extent(plot, &Series::x);
  const auto [low, high] = extent(plot, &Series::y);
  const double margin = 0.05 * (high - low);
  const auto [bottom, top] =
      plot.y_range.value_or(std::pair(low == 0 ? 0 : low - margin, high + margin));
  const Axis x(left, right, kLeft, kRight, plot.log_x);
  const Axis y(bottom, top, kBottom, kTop, false);

  const auto colour_of = [&](const Series& series) -> size_t {
    return series.colour >= 0 ? series.colour : &series - plot.series.data();
  };
  std::set<size_t> colours;
  for (const Series& series : plot.series) colours.insert(colour_of(series));
  const double bar_width = categories > 0 ? 0.8 * (x(0.5) - x(-0.5)) / colours.size() : 4;

  std::string svg = grid(plot, x, y);
  double legend_y = kLegendTop;
  for (const Series& series : plot.series) {
    const double slot = std::distance(colours.begin(), colours.find(colour_of(series))) + 0.5;
    const double shift = categories > 0 ? (slot - colours.size() / 2.0) * bar_width : 0;
    std::vector<std::array<double, 2>> points;
    points.reserve(series.y.size());
    for (size_t i = 0; i < series.y.size(); ++i)
      points.push_back({x(series.x.at(i)) + shift, y(series.y[i])});
    const char* colour = palette_colour(colour_of(series));
    svg += marks(series.style, colour, points, y(0), bar_width);
    if (series.name.empty()) continue;
    const double key_y = legend_y - (series.style == Style::kBars ? 10 : 4);
    svg += marks(series.style, colour, {{kLeft, key_y}, {kLeft + 16, key_y}}, legend_y, 12);
    svg += label(kLeft + 28, legend_y, "start", series.name);
    legend_y += kLegendRow;
  }
  if (plot.cursor) svg += cursor_svg(left, right, kLeft, kRight, kTop, kBottom);
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" viewBox="0 0 {0} {1}" )"
                     R"(font-family="sans-serif" font-size="12">{2}</svg>)",
                     kWidth, legend_y - 8, svg);
}

std::string cursor_svg(double low, double high, double left, double right, double top,
                       double bottom) {
  return fmt::format(R"(<path class="cursor" data-axis="{},{},{},{}" d="M0 {}V{}"/>)", low, high,
                     left, right, top, bottom);
}

const char* palette_colour(size_t index) { return kPalette.at(index % kPalette.size()); }

std::string escape_markup(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(std::string(text));
}

}  // namespace tagalong
