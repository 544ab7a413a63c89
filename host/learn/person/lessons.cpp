#include "host/learn/person/lessons.hpp"

#include "host/learn/person/faults.hpp"

namespace tagalong::learn {
namespace {

using namespace network;

constexpr int kColumns = 10;
constexpr int kRows = 6;

// How much each network's place, size and facing count beside its evidence.
struct Emphasis {
  float head, scale, facing;
};
constexpr Emphasis kFinderEmphasis{1.2F, 0.8F, 0.15F};
constexpr Emphasis kRefinerEmphasis{0.3F, 0.5F, 1};

void ask_for(const Truth& truth, const Anchor& anchor, const Emphasis& emphasis, Lessons& lessons,
             size_t first) {
  anchor.values(truth.mark, &lessons.targets[first]);
  lessons.targets[first + kEvidence] = 1;
  float* weights = &lessons.weights[first];
  weights[kEvidence] = 1;
  weights[kOffsetX] = weights[kOffsetY] = emphasis.head * truth.head_weight;
  weights[kLogScale] = emphasis.scale * truth.scale_weight;
  weights[kToward] = emphasis.facing * truth.toward_weight;
  weights[kRightward] = emphasis.facing * truth.rightward_weight;
}

bool maybe_someone(const Scene& scene, Pixel at, float margin) {
  return std::ranges::any_of(scene.unlabelled, [&](const cv::Rect2f& region) {
    const float reach = region.empty() ? margin : 0;
    return std::abs(at.x - region.x - region.width / 2) <= region.width / 2 + reach &&
           std::abs(at.y - region.y - region.height / 2) <= region.height / 2 + reach;
  });
}

// In cells, along the further axis. The last column and row also answer for the strip beyond them.
float cells_apart(Pixel head, Pixel cell) {
  constexpr Pixel kLast = cell_anchor(kColumns - 1, kRows - 1).at;
  constexpr float kHalf = kFinderStride / 2.0F;
  return std::max(std::abs(std::min(head.x, kLast.x + kHalf) - cell.x),
                  std::abs(std::min(head.y, kLast.y + kHalf) - cell.y)) /
         kFinderStride;
}

GreyView view(const Scene& scene) {
  return {scene.image.data, scene.image.cols, scene.image.rows, scene.image.cols};
}

}  // namespace

void teach_finder(const Scene& scene, Lessons& lessons, int64_t index) {
  constexpr float kAnswers = 0.65F;  // cells; beyond, up to kExcused, a cell may answer or not
  constexpr float kExcused = 1.1F;
  std::copy_n(scene.image.data, scene.image.total(), lessons.input(index));
  normalise(lessons.input(index), lessons.width * lessons.height);
  for (int cell = 0; cell < kColumns * kRows; ++cell) {
    const Anchor anchor = cell_anchor(cell % kColumns, cell / kColumns);
    const size_t first = lessons.first_value(index, cell);
    const auto apart = [&](const Truth& truth) { return cells_apart(truth.mark.head, anchor.at); };
    const auto nearest = std::ranges::min_element(scene.people, {}, apart);
    if (nearest == scene.people.end() || apart(*nearest) > kExcused) {
      lessons.weights[first + kEvidence] = maybe_someone(scene, anchor.at, kFinderStride) ? 0 : 1;
    } else if (apart(*nearest) <= kAnswers) {
      ask_for(*nearest, anchor, kFinderEmphasis, lessons, first);
    } else {
      ask_for(*nearest, anchor, {0.3F * kFinderEmphasis.head, 0.3F * kFinderEmphasis.scale, 0},
              lessons, first);
      lessons.weights[first + kEvidence] = 0;
    }
  }
}

void teach_refiner_a_person(const Scene& scene, cv::RNG& random, Lessons& lessons, int64_t index) {
  const Truth& aim = scene.people[random(static_cast<unsigned>(scene.people.size()))];
  const auto error = [&](double deviation, double most) {
    return static_cast<float>(std::clamp(random.gaussian(deviation), -most, most));
  };
  const float spread = chance(random, 0.3F) ? 0.13F : 0.045F;  // m
  Mark guess = aim.mark;
  guess.head.x += guess.scale * error(spread, 0.28);
  guess.head.y += guess.scale * error(0.7 * spread, 0.2);
  guess.scale *= std::exp(error(0.14, 0.4));
  crop_around(view(scene), guess, 1, lessons.input(index));
  ask_for(aim, crop_anchor(guess), kRefinerEmphasis, lessons, lessons.first_value(index));
}

std::optional<Mark> worst_mistake(const Scene& scene, const float* finder_values) {
  constexpr float kClearOfHeads = 0.4F;  // m
  std::optional<Mark> worst;
  for (int cell = 0; cell < kColumns * kRows; ++cell, finder_values += kMarkValues) {
    if (worst && finder_values[kEvidence] <= worst->evidence) continue;
    const Mark mark = cell_anchor(cell % kColumns, cell / kColumns).mark(finder_values);
    const auto near = [&](const Truth& truth) {
      return std::min(mark.distance_to(truth.mark.head), truth.mark.distance_to(mark.head)) <
             kClearOfHeads;
    };
    if (!maybe_someone(scene, mark.head, kClearOfHeads * mark.scale) &&
        std::ranges::none_of(scene.people, near))
      worst = mark;
  }
  return worst;
}

void teach_refiner_nobody(const Scene& scene, const Mark& mistake, Lessons& lessons,
                          int64_t index) {
  crop_around(view(scene), mistake, 1, lessons.input(index));
  lessons.weights[lessons.first_value(index) + kEvidence] = 1;
}

}  // namespace tagalong::learn
