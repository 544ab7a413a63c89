#include "host/eval/sequences.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

constexpr int kMaxDepth = 4;

// Frames counted from 1, both included.
struct Span {
  size_t first;
  size_t last;
};

// Five of OTB's sequences are published with more images than they annotate.
std::optional<Span> otb_span(const Sequence& sequence) {
  static const std::map<std::string, std::pair<size_t, Span>> partly_annotated{
      {"David", {770, {300, 770}}},
      {"Diving", {231, {1, 215}}},
      {"Football1", {81, {1, 74}}},
      {"Freeman3", {474, {1, 460}}},
      {"Freeman4", {297, {1, 283}}}};
  const auto known = partly_annotated.find(sequence.name);
  if (known == partly_annotated.end() || known->second.first != sequence.images.size()) return {};
  return known->second.second;
}

std::optional<Span> stated_span(const fs::path& file) {
  if (!fs::exists(file)) return {};
  const auto numbers = parse_numbers(read_text(file)).value_or(std::vector<double>());
  if (numbers.size() != 2 || !(numbers[0] >= 1 && numbers[1] >= numbers[0] && numbers[1] < 1e9)) {
    throw Error("{}: must hold the first and last annotated image, counted from 1", file);
  }
  return Span{static_cast<size_t>(numbers[0]), static_cast<size_t>(numbers[1])};
}

// UAV123 cuts several sequences from one folder, and lists them in a MATLAB file that is only
// searched here. The file covers several frame rates, which the length tells apart.
std::optional<Span> uav_span(const fs::path& config, const Sequence& sequence) {
  static const std::regex span(R"('startFrame', ?(\d{1,9}), ?'endFrame', ?(\d{1,9}))");
  std::istringstream lines(fs::exists(config) ? read_text(config) : "");
  for (std::string line; std::getline(lines, line);) {
    const size_t name = line.find("'" + sequence.name + "'");
    std::smatch match;
    if (name == std::string::npos ||
        !std::regex_search(line.cbegin() + name, line.cend(), match, span))
      continue;
    const Span found{std::stoul(match[1]), std::stoul(match[2])};
    if (found.first > 0 && found.last - found.first + 1 == sequence.truth.size()) return found;
  }
  return {};
}

void keep_span(Sequence& sequence, const std::optional<Span>& span) {
  if (!span) return;
  if (span->last > sequence.images.size()) {
    throw Error("{}: has {} images, but {} runs to frame {}", sequence.footage,
                sequence.images.size(), sequence.name, span->last);
  }
  sequence.images = {sequence.images.begin() + span->first - 1,
                     sequence.images.begin() + span->last};
}

// GOT-10k and LaSOT keep a box on a hidden target, and flag the frame in another file.
void drop_flagged(Sequence& sequence, const fs::path& file) {
  if (!fs::exists(file)) return;
  std::string flags = read_text(file);
  std::erase_if(flags, [](char mark) {
    return mark == ',' || std::isspace(static_cast<uint8_t>(mark)) != 0;
  });
  if (flags.find_first_not_of("01") != std::string::npos)
    throw Error("{}: must hold only 0 and 1", file);
  if (flags.size() != sequence.truth.size()) {
    throw Error("{}: has {} flags for {} boxes", file, flags.size(), sequence.truth.size());
  }
  for (size_t i = 1; i < flags.size(); ++i) {
    if (flags[i] == '1') sequence.truth[i].reset();
  }
}

void find_footage(Sequence& sequence, const fs::path& folder) {
  static const std::set<std::string> videos{".mp4", ".avi", ".mkv", ".mov", ".webm"};
  sequence.footage = folder;
  for (const auto& item : fs::directory_iterator(folder)) {
    const fs::path& entry = item.path();
    const bool holds_images = entry.filename() == "img" || entry.filename() == "color";
    if (holds_images || videos.contains(lower_case(entry.extension().native())))
      sequence.footage = entry;
    if (holds_images) break;
  }
  if (fs::is_directory(sequence.footage)) sequence.images = list_images(sequence.footage);
}

// Ground truth beside its footage: all but UAV123.
Sequence read_beside(const fs::path& file) {
  const fs::path folder = file.parent_path();
  // OTB and LaSOT come from MATLAB, and count pixels from 1.
  const bool from_one =
      lower_case(file.stem().native()) != "groundtruth" || fs::exists(folder / "out_of_view.txt");
  Sequence sequence{
      fs::canonical(folder).filename(), file, read_boxes(file, from_one ? 1 : 0), {}, {}};
  // groundtruth_rect.2.txt is a second target in the same footage.
  if (file.stem().has_extension())
    sequence.name += '-' + file.stem().extension().native().substr(1);
  find_footage(sequence, folder);
  const std::optional<Span> stated = stated_span(folder / "frames.txt");
  keep_span(sequence, stated ? stated : otb_span(sequence));
  for (const char* flags : {"absence.label", "full_occlusion.txt", "out_of_view.txt"})
    drop_flagged(sequence, folder / flags);
  return sequence;
}

// `file` is anno/NAME.txt or anno/SET/NAME.txt, and data_seq/ mirrors it.
Sequence read_uav(const fs::path& file, const fs::path& root, const fs::path& set) {
  Sequence sequence{file.stem(), file, read_boxes(file, 1), {}, {}};
  const fs::path footage = root / "data_seq" / set;
  sequence.footage = footage / sequence.name;
  if (!fs::exists(sequence.footage))
    sequence.footage = footage / sequence.name.substr(0, sequence.name.rfind('_'));
  sequence.images = list_images(sequence.footage);
  if (sequence.images.size() != sequence.truth.size())
    keep_span(sequence, uav_span(root / "configSeqs.m", sequence));
  return sequence;
}

std::optional<Sequence> read_sequence(const fs::path& file) {
  static const std::regex truth_name(R"(groundtruth(_rect)?(\.\d+)?\.txt)", std::regex::icase);
  // OTB's Human4 has an empty file for its first target.
  if (file.stem().has_extension() && fs::file_size(file) == 0) return {};
  if (std::regex_match(file.filename().native(), truth_name)) return read_beside(file);
  const fs::path folder = fs::canonical(file.parent_path());
  const bool in_set = folder.filename() != "anno";
  const fs::path anno = in_set ? folder.parent_path() : folder;
  const fs::path set = in_set ? folder.filename() : "";
  if (anno.filename() != "anno" || !fs::is_directory(anno.parent_path() / "data_seq" / set))
    return {};
  return read_uav(file, anno.parent_path(), set);
}

}  // namespace

Source Sequence::open() const {
  const SourceOptions options{.name = footage, .layout = Layout::kPlain};
  return images.empty() ? Source(options) : Source(options, images);
}

void Sequence::check_length(size_t frames) const {
  if (frames == truth.size()) return;
  throw Error("{}: has {} boxes, but {} has {} frames", truth_file, truth.size(), footage, frames);
}

std::vector<Sequence> find_sequences(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error("{}: no such folder", folder);
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(
           folder, fs::directory_options::follow_directory_symlink);
       entry != end(entry); ++entry) {
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden || entry.depth() >= kMaxDepth) entry.disable_recursion_pending();
    if (!hidden && lower_case(entry->path().extension().native()) == ".txt")
      files.push_back(*entry);
  }
  sort_naturally(files);

  std::vector<Sequence> sequences;
  for (const fs::path& file : files) {
    std::optional<Sequence> sequence = read_sequence(file);
    if (!sequence) continue;
    if (!sequence->images.empty()) sequence->check_length(sequence->images.size());
    if (sequence->truth.size() < 2 || !sequence->truth[0])
      throw Error("{}: needs a box in the first frame, and a second frame", file);
    const auto twin = std::ranges::find(sequences, sequence->name, &Sequence::name);
    if (twin != sequences.end())
      throw Error("{} and {} are both named {}", twin->truth_file, file, twin->name);
    sequences.push_back(std::move(*sequence));
  }
  if (sequences.empty())
    throw Error("{}: holds no sequence of OTB, VOT, UAV123, GOT-10k or LaSOT", folder);
  return sequences;
}

}  // namespace tagalong
