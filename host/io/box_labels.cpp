#include "host/io/box_labels.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

using BoxColumns = std::array<std::string_view, 4>;

std::optional<Box> box_of(const Csv& table, const Csv::Row& row, const BoxColumns& columns) {
  if (std::ranges::all_of(columns, [&](auto name) { return row.text(name).empty(); })) return {};
  std::array<float, 4> values{};
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!table.has(columns[i])) throw Error("{}: a box needs a column {}", row.place(), columns[i]);
    values[i] = static_cast<float>(std::clamp(row.number(columns[i]), -1e6, 1e6));
  }
  if (values[2] <= 0 || values[3] <= 0) {
    throw Error("{}: the box's width and height must be positive", row.place());
  }
  return Box{values[0], values[1], values[2], values[3]};
}

}  // namespace

std::vector<LabelledImage> read_box_labels(const fs::path& data, const fs::path& labels) {
  const fs::path csv = !labels.empty()          ? labels
                       : fs::is_directory(data) ? data / "labels.csv"
                                                : data;
  const Csv table(csv, {"file"});
  const BoxColumns columns = table.has("box_x") ? BoxColumns{"box_x", "box_y", "box_w", "box_h"}
                                                : BoxColumns{"x", "y", "w", "h"};
  const bool points = table.has("head_u") && !table.has(columns[2]);
  if (!points && !table.has(columns[0])) {
    throw Error("{}: needs the columns box_x, box_y, box_w, box_h, or x, y, w, h", csv);
  }
  const fs::path folder = labels.empty() ? csv.parent_path() : data;

  std::map<fs::path, LabelledImage> by_file;
  std::vector<fs::path> files;
  for (const Csv::Row& row : table.rows()) {
    const fs::path file = row.path("file", folder);
    const auto [entry, is_new] = by_file.try_emplace(file);
    LabelledImage& image = entry->second;
    if (is_new) {
      if (!fs::exists(file)) throw Error("{}: {} does not exist", row.place(), file);
      files.push_back(file);
      image = {file, {}, {}, {}, lower_case(row.text("split")), row.place()};
    } else if (image.split != lower_case(row.text("split"))) {
      throw Error("{}: {} is in another split at {}", row.place(), file, image.place);
    }
    if (!row.text("mask").empty()) image.mask = row.path("mask", folder);
    if (points) {
      if (row.text("head_u").empty()) continue;
      image.head = {static_cast<float>(row.number("head_u")),
                    static_cast<float>(row.number("head_v"))};
    } else if (const std::optional<Box> box = box_of(table, row, columns)) {
      image.boxes.push_back(*box);
    }
  }
  if (files.empty()) throw Error("{}: lists no images", csv);

  sort_naturally(files);
  std::vector<LabelledImage> images;
  images.reserve(files.size());
  for (const fs::path& file : files) images.push_back(std::move(by_file[file]));
  return images;
}

}  // namespace tagalong
