#include <opencv2/imgproc.hpp>

#include "host/cli/command.hpp"
#include "host/cli/learning/augment_options.hpp"
#include "host/cli/learning_commands.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/report/sheet.hpp"

namespace tagalong::cli {
namespace {

// Under the picture its label, and on it a tick at each edge in line with the head. The pitch crop
// moves the head up and down without changing the label, so the height is not marked.
cv::Mat labelled(const cv::Mat& picture, const PoseLabel& label) {
  cv::Mat tile = captioned(picture, to_string(label));
  if (label[kPoseX] < 0.01F) return tile;
  const int column = cvFloor(kPoseCamera.project({label[kPoseX], label[kPoseY], 0}).x);
  for (const int top : {0, picture.rows - 6}) {
    cv::rectangle(tile, cv::Rect(column - 1, top, 2, 6), kMarkColour, cv::FILLED);
  }
  return tile;
}

struct Augment {
  PoseData data;
  AugmentOptions augmentation;
  fs::path out = "augmented.png";
  size_t rows = 8;
  size_t samples = 7;
  uint64_t seed = 1;

  void declare(CLI::App& app) {
    add_pose_data_options(app, data);
    add_pose_selection_options(app, data.selection);
    augmentation.declare(app, data);
    app.add_option("--out", out, "The sheet: in each row a frame, then samples of it");
    app.add_option("--rows", rows, "Frames to show, evenly spread")->check(between(1, 64));
    app.add_option("--samples", samples, "Samples of each")->check(between(1, 32));
    app.add_option("--seed", seed, "Of the random choices");
  }

  void run() const {
    PoseSet set = load_pose_set(data, augmentation.with_masks());
    check_spares(out, records_of(set));
    const Augmenter augmenter(std::move(set), augmentation.load_backgrounds(),
                              augmentation.settings, seed);
    const PoseSet& frames = augmenter.frames();
    const size_t shown = std::min(rows, frames.size());
    std::vector<cv::Mat> tiles;
    cv::Mat sample(kPoseHeight, kPoseWidth, CV_8U);
    for (size_t row = 0; row < shown; ++row) {
      const size_t frame = (2 * row + 1) * frames.size() / (2 * shown);
      tiles.push_back(labelled(frames[frame].level_view(), frames[frame].record.label));
      for (size_t i = 0; i < samples; ++i) {
        const PoseLabel label = augmenter.sample_of(frame, 0, row * samples + i, sample.data);
        tiles.push_back(labelled(sample, label));
      }
    }
    write_image(out, contact_sheet(tiles, static_cast<int>(samples) + 1));
    fmt::print(stderr, "{}: {} of {} frames, each beside {} samples, over x y z phi\n", out, shown,
               frames.size(), samples);
  }
};

const Command command(kAugment.name, kAugment.summary, define<Augment>);

}  // namespace
}  // namespace tagalong::cli
