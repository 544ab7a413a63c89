#include "host/learn/pocket/trainer.hpp"

#include <algorithm>

#include "host/io/images.hpp"

namespace tagalong::learn {
namespace {

constexpr float kNegativeOverlap = 0.35F;
constexpr float kScanHardScore = -3, kCheckerHardScore = -3.5F;
constexpr int kScanNegatives = 2;  // of each scene, each round
constexpr int kCheckerCopies = 8;
constexpr int kMiningEpochs = 4, kFinalEpochs = 20;

bool is_negative(const Box& window, const Example& scene) {
  const auto covers = [&](const Box& person) {
    return overlap(window, person) >= kNegativeOverlap;
  };
  // Among unlabelled bystanders, only the labelled person's own surroundings are safe to use.
  const auto near = [&](const Box& person) {
    return shared_area(window, person.scaled(1.5F)) > 0.6F * window.area();
  };
  return std::ranges::none_of(scene.people, covers) &&
         (scene.all_labelled || std::ranges::any_of(scene.people, near));
}

// The scan's best windows without a person. Each visit sees other scales, down to the close-ups
// that a covered lens or a near chest gives.
std::vector<Detection> mistakes_in(const Example& scene, PocketScanner& scanner, cv::RNG& random) {
  const GreyView image = view_of(scene.image);
  Shortlist shortlist(Shortlist::kCapacity);
  const float smallest = std::max(0.7F, std::min(image.width, image.height) / 160.0F);
  for (float scale = smallest * random.uniform(1.0F, 1.3F);; scale *= 1.3F) {
    const WindowGrid grid = scanner.grid_in(bounds_of(image), scale);
    if (grid.columns == 0) break;
    shortlist.scan(scanner, image, grid);
  }
  std::vector<Detection> mistakes(shortlist.begin(), shortlist.end());
  std::erase_if(mistakes, [&](const Detection& window) { return !is_negative(window.box, scene); });
  return mistakes;
}

// `box` moved by up to `shift` of its height, and resized by up to `growth`.
Box jittered(const Box& box, float shift, float growth, cv::RNG& random) {
  Box window = box.scaled(std::exp(random.uniform(-growth, growth)));
  window.x += random.uniform(-shift, shift) * box.height;
  window.y += random.uniform(-shift, shift) * box.height;
  return window;
}

void report_fit(Progress* progress, const Samples& samples) {
  if (std::ranges::count(samples.positive, false) == 0) {
    throw Error("the images hold no windows without a person; add empty frames or --backgrounds");
  }
  if (progress != nullptr) progress->advance(fmt::format("fits, {} windows", samples.size()));
}

}  // namespace

PocketTrainer::PocketTrainer(const PocketRecipe& recipe, PocketPart part)
    : recipe_(recipe), scenes_(std::move(part), recipe.seed) {
  scan_samples_.features = recipe.layout.features();
  weights_.header = {.layout = recipe.layout, .box_height = recipe.box_height};
  // Until the first fit, the scan's mistakes are arbitrary windows.
  weights_.scan.resize(scan_samples_.features);
  scenes_.random().fill(weights_.scan, cv::RNG::UNIFORM, -1e-4, 1e-4);
}

void PocketTrainer::train(Progress* progress) {
  train_scan(progress);
  if (recipe_.hidden_units > 0) train_checker(progress);
}

void PocketTrainer::train_scan(Progress* progress) {
  const HogLayout& layout = recipe_.layout;
  WithWorkspace<HogRows> hog("the HOG layout", layout, layout.columns());
  std::vector<int16_t> features(layout.features());
  const auto add = [&](const Example& scene, const Box& window, bool positive) {
    hog.describe(view_of(scene.image), window, features.data());
    scan_samples_.add(features.data(), positive);
  };
  // The scan's windows fall up to half a step and half a level from the person.
  const float slack = 0.4F * layout.step() / layout.window_height;
  scenes_.each_person(recipe_.copies, [&](const Example& scene, const Box& person) {
    add(scene, jittered(person, slack, recipe_.hidden_units > 0 ? 0.08F : 0.02F, scenes_.random()),
        true);
  });
  for (int round = 0; round <= recipe_.rounds; ++round) {
    const PocketFile current = model();
    WithWorkspace<PocketScanner> scanner("the HOG layout", current.model());
    scenes_.each_scene([&](const Example& scene) {
      int taken = 0;
      for (const Detection& mistake : mistakes_in(scene, scanner, scenes_.random())) {
        if (mistake.score > kScanHardScore && taken++ < kScanNegatives)
          add(scene, mistake.box, false);
      }
    });
    report_fit(progress, scan_samples_);
    fit_scan(recipe_.lambda);
  }
}

void PocketTrainer::fit_scan(double lambda) {
  scan_ = fit_logistic(scan_samples_, lambda, scan_);
  weights_.scan = scan_.weights;
  weights_.header.bias = scan_.bias;
}

void PocketTrainer::train_checker(Progress* progress) {
  WithWorkspace<PocketContext> context("the second stage", recipe_.layout);
  Samples samples{static_cast<size_t>(PocketContext::length(recipe_.layout)), {}, {}};
  std::vector<Correction> corrections;
  const auto add = [&](const Example& scene, const Box& window,
                       const std::optional<Correction>& correction) {
    samples.add(context.describe(view_of(scene.image), window), correction.has_value());
    corrections.push_back(correction.value_or(Correction()));
  };
  scenes_.each_person(
      kCheckerCopies * recipe_.copies, [&](const Example& scene, const Box& person) {
        const float reach = scenes_.random().uniform(0.3F, 1.0F);
        const Box window = jittered(person, 0.14F * reach, 0.3F * reach, scenes_.random());
        add(scene, window,
            Correction{(person.centre_x() - window.centre_x()) / window.height,
                       (person.centre_y() - window.centre_y()) / window.height,
                       person.height / window.height - 1});
      });
  for (int round = 0; round <= recipe_.rounds; ++round) {
    const PocketFile current = model();
    WithWorkspace<PocketScanner> scanner("the HOG layout", current.model());
    WithWorkspace<PocketChecker> checker("the second stage", current.model());
    const auto mine = [&](const Example& scene) {
      std::vector<Detection> mistakes = mistakes_in(scene, scanner, scenes_.random());
      if (round == 0 && mistakes.size() > 3) mistakes.resize(3);
      const GreyView image = view_of(scene.image);
      for (const Detection& mistake : mistakes) {
        const Detection aligned = checker.check(image, mistake);
        if (round > 0 && (aligned.score < kCheckerHardScore || !is_negative(aligned.box, scene)))
          continue;
        // A search checks its best window a second time, after aligning it.
        add(scene, checker.check(image, aligned).score > aligned.score ? aligned.box : mistake.box,
            {});
      }
    };
    for (int visit = 0; visit < std::max(round, 1); ++visit) scenes_.each_scene(mine);
    report_fit(progress, samples);
    fit_hidden_layer(samples, corrections, recipe_.hidden_units,
                     round < recipe_.rounds ? kMiningEpochs : kFinalEpochs, recipe_.seed, weights_);
  }
}

PocketFile PocketTrainer::model(float threshold) const {
  PocketWeights weights = weights_;
  weights.header.threshold = threshold;
  return {pack_pocket_model(std::move(weights)), "the trained model"};
}

}  // namespace tagalong::learn
