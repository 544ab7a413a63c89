#include "host/pose/split.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/pose/random.hpp"

namespace tagalong {
namespace {

// Of the frames of a single recording, this share is left unused before the held-out end.
constexpr double kGapShare = 0.05;

using GroupOf = std::string (*)(const PoseRecord&);

std::string subject_of(const PoseRecord& record) { return record.subject; }

// Without a clip column, each folder of each subject is taken for one recording.
std::string clip_of(const PoseRecord& record) {
  if (!record.clip.empty()) return record.clip;
  return (record.image.parent_path() / record.subject).string();
}

struct Choice {
  std::set<std::string> groups;
  double frames = 0;
};

// Takes groups in a random order while each brings the count nearer to `wanted`, and never all.
// It takes nothing if a frame has no group.
Choice choose_groups(const PoseSet& set, GroupOf group_of, double wanted, cv::RNG& random) {
  std::map<std::string, double> sizes;
  for (const PoseFrame& frame : set) ++sizes[group_of(frame.record)];
  if (sizes.size() < 2 || sizes.contains("")) return {};
  std::multimap<unsigned, std::string> shuffled;
  for (const auto& [name, size] : sizes) shuffled.emplace(random.next(), name);
  Choice choice;
  for (const auto& [order, name] : shuffled) {
    if (choice.frames + sizes[name] / 2 > wanted || choice.groups.size() + 1 == sizes.size())
      continue;
    choice.groups.insert(name);
    choice.frames += sizes[name];
  }
  if (!choice.groups.empty()) return choice;
  const auto smallest =
      std::ranges::min_element(sizes, {}, [](auto& entry) { return entry.second; });
  return {{smallest->first}, smallest->second};
}

PoseSplit split_groups(const PoseSet& set, GroupOf group_of, const Choice& choice,
                       std::string_view kind) {
  PoseSplit split;
  for (const PoseFrame& frame : set) {
    const bool held_out = choice.groups.contains(group_of(frame.record));
    (held_out ? split.validation : split.training).push_back(frame);
  }
  const size_t count = choice.groups.size();
  split.held_out = count > 8 ? fmt::format("{} {}s", count, kind)
                             : fmt::format("{}{} {}", kind, count > 1 ? "s" : "",
                                           fmt::join(choice.groups, ", "));
  return split;
}

PoseSplit split_end(const PoseSet& set, double wanted) {
  std::map<fs::path, PoseSet> by_image;
  for (const PoseFrame& frame : set) by_image[frame.record.image].push_back(frame);
  std::vector<fs::path> images;
  images.reserve(by_image.size());
  for (const auto& [image, frames] : by_image) images.push_back(image);
  sort_naturally(images);
  const double count = static_cast<double>(images.size());
  const auto held = static_cast<size_t>(std::ceil(count * wanted / set.size()));
  const auto gap = static_cast<size_t>(std::ceil(count * kGapShare));
  if (held + gap >= images.size()) {
    throw Error("{} images are too few to hold some out for validation", images.size());
  }
  PoseSplit split;
  for (size_t i = 0; i < images.size(); ++i) {
    if (i + held < images.size() && i + held + gap >= images.size()) continue;
    PoseSet& side = i + held < images.size() ? split.training : split.validation;
    std::ranges::copy(by_image[images[i]], std::back_inserter(side));
  }
  split.held_out = fmt::format("the last {} images, after a gap of {}", held, gap);
  return split;
}

}  // namespace

PoseSplit split_for_validation(const PoseSet& set, double share, uint64_t seed) {
  if (share <= 0) return {set, {}, "nothing"};
  const double wanted = share * static_cast<double>(set.size());
  cv::RNG random = random_for({seed});
  const Choice subjects = choose_groups(set, subject_of, wanted, random);
  const Choice clips = choose_groups(set, clip_of, wanted, random);
  // The factor by which a choice misses the share.
  const auto miss = [wanted](const Choice& choice) {
    return choice.frames > 0 ? std::max(choice.frames / wanted, wanted / choice.frames) : INFINITY;
  };
  if (subjects.frames > 0 && miss(subjects) <= std::max(2.0, miss(clips))) {
    return split_groups(set, subject_of, subjects, "subject");
  }
  return clips.frames > 0 ? split_groups(set, clip_of, clips, "clip") : split_end(set, wanted);
}

}  // namespace tagalong
