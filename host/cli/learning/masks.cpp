#include "host/cli/command.hpp"
#include "host/cli/learning_commands.hpp"
#include "host/cli/options.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/io/progress.hpp"
#include "host/learn/masks/hub.hpp"
#include "host/learn/masks/mask_store.hpp"
#include "host/learn/masks/segmenter.hpp"
#include "host/pose/labels.hpp"

namespace tagalong::cli {
namespace {

using State = MaskEntry::State;

fs::path default_model() {
  try {
    return Hub::from_environment().fetch(kMaskRcnn);
  } catch (const Error& error) {
    throw Error("{}\nWithout the download, give --model an ONNX segmenter on this computer",
                error.what());
  }
}

struct Masks {
  fs::path data;
  fs::path model;
  fs::path out;
  fs::path sheet;
  SegmenterSettings settings;
  bool smooth = false;
  bool redo = false;

  void declare(CLI::App& app) {
    app.add_option("DATA", data, "A pose data set, or a folder of images")->required();
    app.add_option("--model", model,
                   "An ONNX segmenter: Mask R-CNN, YOLO or semantic. By default Mask R-CNN, "
                   "downloaded from huggingface.co on first use");
    app.add_option("--out", out, "The folder of masks; by default where training looks for them");
    app.add_option("--sheet", sheet, "The contact sheet; by default sheet.jpg among the masks");
    app.add_flag("--smooth", smooth, "Soften the edges with a Gaussian of sigma 1 px");
    app.add_flag("--redo", redo, "Replace the masks that exist, instead of resuming");
    app.add_option("--threshold", settings.threshold, "The least score of a person")
        ->check(between(0.01, 0.99));
    app.add_option("--person-class", settings.person_class, "The model's class number for people")
        ->check(between(0, 9999));
    app.add_option("--input-range", settings.input_range,
                   "The values that the model expects, if not those usual for its kind")
        ->check(CLI::IsMember(kInputRanges));
    app.add_option("--threads", settings.threads, "0 uses every core")->check(between(0, 256));
    app.footer("The images in which nobody was found are listed on standard output.");
  }

  size_t make_missing(std::vector<MaskEntry>& entries) const {
    const size_t missing = std::ranges::count(entries, State::kMissing, &MaskEntry::state);
    if (missing == 0) return 0;
    const Segmenter segmenter(model.empty() ? default_model() : model, settings);
    Progress progress("masks", missing);
    for (MaskEntry& entry : entries) {
      if (entry.state != State::kMissing) continue;
      entry.store(segmenter.nearest_person(read_grey(entry.image)), smooth);
      progress.advance();
    }
    return missing;
  }

  fs::path sheet_path() const {
    if (!sheet.empty()) return sheet;
    const fs::path root = fs::is_directory(data) ? data : data.parent_path();
    return (out.empty() ? root / kMasksFolder : out) / "sheet.jpg";
  }

  void run() const {
    std::vector<MaskEntry> entries = list_masks(data, out, !redo);
    if (!is_image_name(sheet_path())) throw UsageError("{}: name it .png or .jpg", sheet);
    for (const MaskEntry& entry : entries)
      check_distinct({sheet_path()}, {entry.image, entry.mask});
    const size_t made = make_missing(entries);
    fs::create_directories(fs::absolute(sheet_path()).parent_path());
    write_image(sheet_path(), mask_sheet(entries));
    for (const MaskEntry& entry : entries) {
      if (entry.state == State::kNobody) fmt::print("{}\n", entry.image);
    }
    fmt::print(stderr, "masks: {} made, {} already there, {} with nobody; see {}\n", made,
               entries.size() - made,
               std::ranges::count(entries, State::kNobody, &MaskEntry::state), sheet_path());
  }
};

const Command command(kMasks.name, kMasks.summary, define<Masks>);

}  // namespace
}  // namespace tagalong::cli
