#include "host/pose/labels.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "host/io/csv.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

constexpr double kMaxRadians = 2 * std::numbers::pi + 0.01;

PoseLabel read_label(const Csv::Row& row) {
  PoseLabel label{};
  for (const PoseVariable axis : {kPoseX, kPoseY, kPoseZ}) {
    const double metres = row.number(kPoseVariableNames[axis]);
    if (std::abs(metres) > kMaxLabelMetres) {
      throw Error("{}: {} is {}, over the limit of {} m; positions are in metres", row.place(),
                  kPoseVariableNames[axis], metres, kMaxLabelMetres);
    }
    label[axis] = static_cast<float>(metres);
  }
  const double phi = row.number("phi");
  if (std::abs(phi) > kMaxRadians) {
    throw Error("{}: phi is {}, more than a turn; it is in radians", row.place(), phi);
  }
  label[kPosePhi] = static_cast<float>(wrapped_angle(phi));
  return label;
}

bool listed(const std::vector<std::string>& names, const std::string& name) {
  return names.empty() || std::ranges::count(names, name) > 0;
}

void check_known(const std::vector<std::string>& names, const std::vector<std::string>& known,
                 std::string_view kind) {
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    if (known.empty())
      throw UsageError("no {0} is named {1:?}: the labels name no {0}", kind, name);
    throw UsageError("no {} is named {:?}; the labels have {}", kind, name, fmt::join(known, ", "));
  }
}

// One person under two spellings could be trained on and held out at once.
void check_spelling(const std::vector<PoseRecord>& records, std::string PoseRecord::* field) {
  std::map<std::string, std::string> spellings;
  for (const PoseRecord& record : records) {
    const std::string& name = record.*field;
    const std::string& first = spellings.try_emplace(lower_case(name), name).first->second;
    if (first != name) throw Error("{}: {:?} is spelled {:?} above", record.place, name, first);
  }
}

}  // namespace

std::string to_string(const PoseLabel& label) {
  return fmt::format("{:.2f}", fmt::join(label, " "));
}

double wrapped_angle(double radians) { return std::remainder(radians, 2 * std::numbers::pi); }

PoseLabel mirrored(const PoseLabel& label) {
  return {label[kPoseX], -label[kPoseY], label[kPoseZ], -label[kPosePhi]};
}

bool PoseSelection::selects(const PoseRecord& record) const {
  return listed(subjects, record.subject) && listed(rooms, record.room);
}

void PoseSelection::check(const std::vector<PoseRecord>& records) const {
  check_known(subjects, distinct(records, &PoseRecord::subject), "subject");
  check_known(rooms, distinct(records, &PoseRecord::room), "room");
  if (std::ranges::none_of(records, [this](const PoseRecord& record) { return selects(record); })) {
    throw UsageError("no frame shows {} in {}", fmt::join(subjects, " or "),
                     fmt::join(rooms, " or "));
  }
}

fs::path PoseData::table() const { return fs::is_directory(path) ? path / kLabelsFile : path; }

std::vector<PoseRecord> PoseData::records() const {
  const Csv csv(table(), {"file", "x", "y", "z", "phi"});
  if (csv.rows().empty()) throw Error("{}: holds no rows", table());
  const fs::path root = table().parent_path();
  std::vector<PoseRecord> records;
  records.reserve(csv.rows().size());
  for (const Csv::Row& row : csv.rows()) {
    const fs::path image = row.path("file");
    const bool mask_named = masks.empty() && !row.text("mask").empty();
    records.push_back(
        {.image = image,
         .mask = mask_named ? row.path("mask")
                            : mask_path(image, root, masks.empty() ? root / kMasksFolder : masks),
         .label = read_label(row),
         .subject = std::string(row.text("subject")),
         .room = std::string(row.text("room")),
         .clip = std::string(row.text("clip")),
         .time = row.number_or_empty("time"),
         .place = row.place()});
  }
  check_spelling(records, &PoseRecord::subject);
  check_spelling(records, &PoseRecord::room);
  selection.check(records);
  std::erase_if(records, [this](const PoseRecord& record) { return !selection.selects(record); });
  return records;
}

CameraChoice PoseData::camera_choice() const {
  const fs::path own = table().parent_path() / kCameraFile;
  return camera.given() || !fs::exists(own) ? camera : CameraChoice{own, {}};
}

void check_spares(const fs::path& output, const std::vector<PoseRecord>& records) {
  if (!fs::exists(output)) return;
  for (const PoseRecord& record : records) check_distinct({output}, {record.image, record.mask});
}

fs::path mask_path(const fs::path& image, const fs::path& root, const fs::path& masks) {
  const auto whole = [](const fs::path& path) {
    return (fs::current_path() / path).lexically_normal();
  };
  fs::path name;
  // An image outside the root still has its mask inside the folder.
  for (const fs::path& part : whole(image).lexically_relative(whole(root))) {
    name /= part == ".." ? "_" : part;
  }
  return (masks / name.replace_extension(".png")).lexically_normal();
}

std::vector<std::string> distinct(const std::vector<PoseRecord>& records,
                                  std::string PoseRecord::* field) {
  std::set<std::string> values;
  for (const PoseRecord& record : records) values.insert(record.*field);
  values.erase("");
  std::vector<fs::path> names(values.begin(), values.end());
  sort_naturally(names);
  return {names.begin(), names.end()};
}

}  // namespace tagalong
