#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tagalong {

struct Series {
  // kBoxes shows the extremes, quartiles and median of the values at each x.
  enum class Style { kLine, kDashed, kMarkedLine, kDots, kBars, kDiamonds, kBoxes };

  std::string name;  // in the legend, unless empty
  std::vector<double> x;
  std::vector<double> y;  // NaN leaves a gap
  Style style = Style::kLine;
  int colour = -1;  // an index into the palette; by default the series' own position
};

struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series = {};
  bool log_x = false;
  std::optional<std::pair<double, double>> y_range = {};
  // Names for x = 0, 1, 2... Bars and diamonds of one colour stand together beside the others.
  std::vector<std::string> categories = {};
  bool cursor = false;  // see cursor_svg()
};

std::string to_svg(const Plot& plot);

// An upright line of class "cursor", for a script to move: `low` is at `left`, `high` at `right`.
std::string cursor_svg(double low, double high, double left, double right, double top,
                       double bottom);
// By its index, which wraps round.
const char* palette_colour(size_t index);

// For HTML and SVG alike.
std::string escape_markup(std::string_view text);

}  // namespace tagalong
