#include "host/learn/person/training.hpp"

#include <future>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/interrupt.hpp"
#include "host/io/progress.hpp"
#include "host/learn/person/lessons.hpp"
#include "host/learn/pose/checkpoint.hpp"
#include "host/learn/pose/fingerprint.hpp"
#include "host/learn/pose/schedule.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::learn {
namespace {

constexpr int kCheckpointEvery = 500;  // steps
constexpr int kWarmUp = 100;           // steps
constexpr int kCalibrationScenes = 128;

// One step's scenes, with all that can be prepared before the finder has seen them.
struct Round {
  std::vector<Scene> scenes;
  Lessons finder;
  Lessons refiner;  // its first `people` crops show people, and the rest await mistakes
  int people;
};

Round prepare(const SceneMaker& maker, const PersonNetworks& design, int batch, uint64_t seed,
              int64_t step) {
  Round round{std::vector<Scene>(batch),
              {design.finder, batch},
              {design.refiner, 2 * batch},
              batch + batch / 3};
  in_parallel(batch, [&](int64_t i) {
    cv::RNG random = random_for({seed, static_cast<uint64_t>(step), static_cast<uint64_t>(i)});
    round.scenes[i] = maker.make(random);
    teach_finder(round.scenes[i], round.finder, i);
  });
  std::vector<const Scene*> peopled;
  for (const Scene& scene : round.scenes) {
    if (!scene.people.empty()) peopled.push_back(&scene);
  }
  in_parallel(peopled.empty() ? 0 : round.people, [&](int64_t i) {
    cv::RNG random = random_for({~seed, static_cast<uint64_t>(step), static_cast<uint64_t>(i)});
    teach_refiner_a_person(*peopled[i % peopled.size()], random, round.refiner, i);
  });
  return round;
}

void add_mistakes(Round& round, const std::vector<float>& finder_values) {
  std::vector<std::pair<network::Mark, const Scene*>> mistakes;
  for (size_t i = 0; i < round.scenes.size(); ++i) {
    const auto mistake =
        worst_mistake(round.scenes[i], &finder_values[round.finder.first_value(i)]);
    if (mistake) mistakes.emplace_back(*mistake, &round.scenes[i]);
  }
  std::ranges::stable_sort(mistakes, std::greater(),
                           [](const auto& one) { return one.first.evidence; });
  mistakes.resize(std::min<size_t>(mistakes.size(), round.refiner.count - round.people));
  for (size_t i = 0; i < mistakes.size(); ++i) {
    teach_refiner_nobody(*mistakes[i].second, mistakes[i].first, round.refiner, round.people + i);
  }
}

std::string in_integers(network::FloatNetwork trained, Lessons& examples) {
  std::vector<GreyView> images;
  images.reserve(examples.count);
  for (int i = 0; i < examples.count; ++i) {
    images.push_back({examples.input(i), examples.width, examples.height, examples.width});
  }
  network::calibrate(trained, images);
  return std::string(network::quantise(trained).bytes());
}

std::map<std::string, std::string> recipe_of(const PersonNetworks& start, const Material& material,
                                             const PersonSchedule& schedule) {
  Fingerprint weights, people, rooms;
  const std::vector<float>& first = start.refiner.layers.front().weights;
  weights.add(first.data(), first.size() * sizeof(float));
  size_t figures = 0;
  for (const FigureGroup& group : material.groups) {
    figures += group.figures.size();
    for (const Figure& figure : group.figures) people.add(&figure.truth, sizeof figure.truth);
  }
  for (const cv::Mat& room : material.backgrounds) rooms.add(room.data, room.cols);
  return {{"--steps", fmt::to_string(schedule.steps)},
          {"--batch", fmt::to_string(schedule.batch)},
          {"--learning-rate", fmt::to_string(schedule.learning_rate)},
          {"--seed", fmt::to_string(schedule.seed)},
          {"the starting model", weights.text(first.size())},
          {"the set of people", people.text(figures)},
          {"the set of backgrounds", rooms.text(material.backgrounds.size())}};
}

}  // namespace

PersonNetworks person_design() {
  using network::Task;
  PersonNetworks design{
      {{160, 96, 90, 90, 80, 48}, {}, Task::kFinder},
      {{network::kCropWidth, network::kCropHeight, 44, 44, 20, 24}, {}, Task::kRefiner}};
  using Layers = std::initializer_list<std::array<int, 3>>;  // channels, kernel, stride
  for (const auto& [channels, kernel, stride] :
       Layers{{16, 5, 4}, {16, 3, 2}, {16, 3, 1}, {32, 3, 2}, {32, 3, 1}, {32, 1, 1}}) {
    design.finder.add_convolution(channels, kernel, stride);
  }
  design.finder.add_convolution(network::kMarkValues, 1, 1);
  for (const auto& [channels, kernel, stride] :
       Layers{{16, 5, 2}, {32, 3, 2}, {48, 3, 2}, {64, 3, 2}}) {
    design.refiner.add_convolution(channels, kernel, stride);
  }
  for (const int channels : {56, 64, int{network::kMarkValues}}) design.refiner.add_dense(channels);
  return design;
}

PersonNetworks fine_tunable(const network::PersonModel& model, const fs::path& name) {
  const Camera& camera = model.finder.camera();
  if (camera.width != 160 || camera.height != 96)
    throw Error("{}: its finder was not trained at 160x96", name);
  return {network::dequantise(model.finder), network::dequantise(model.refiner)};
}

std::string train_person(const PersonNetworks& start, const Material& material,
                         const PersonSchedule& schedule, Backend backend,
                         const fs::path& checkpoint, bool restart) {
  const SceneMaker maker(material);
  MarkLearner finder(start.finder, schedule.seed, backend);
  MarkLearner refiner(start.refiner, ~schedule.seed, backend);
  Checkpoint progress{recipe_of(start, material, schedule)};
  const auto save = [&] {
    progress.state = finder.state();
    std::ranges::copy(refiner.state(), std::back_inserter(progress.state));
    write_checkpoint(checkpoint, progress);
  };
  if (!restart && fs::exists(checkpoint)) {
    progress = read_checkpoint(checkpoint, progress.recipe);
    const size_t split = std::min(finder.state().size(), progress.state.size());
    finder.restore(std::span(progress.state).first(split));
    refiner.restore(std::span(progress.state).subspan(split));
    fmt::print(stderr, "{}: resuming after step {} of {}\n", checkpoint, progress.step,
               schedule.steps);
  }
  save();

  // While a GPU learns, the processor makes the next scenes.
  const auto launch = backend == Backend::kCuda ? std::launch::async : std::launch::deferred;
  const auto order = [&](int64_t step) {
    return std::async(launch, prepare, std::cref(maker), std::cref(start), schedule.batch,
                      schedule.seed, step);
  };
  const GracefulStop graceful;
  Progress bar("training", schedule.steps - progress.step);
  std::future<Round> next = order(progress.step);
  for (cv::Vec2f losses; progress.step < schedule.steps;) {
    const int64_t step = progress.step++;
    Round round = next.get();
    next = order(progress.step);
    const double rate = schedule.learning_rate * decay(step, schedule.steps) *
                        std::min((step + 1.0) / kWarmUp, 1.0);
    const MarkLearner::Outcome found = finder.train(round.finder, step, rate);
    if (!std::isfinite(found.loss))
      throw Error("the loss is {} at step {}; lower --learning-rate", found.loss, step + 1);
    add_mistakes(round, found.values);
    const cv::Vec2f latest(found.loss, refiner.train(round.refiner, step, rate).loss);
    losses += (latest - losses) * (losses[0] == 0 ? 1 : 0.01F);
    bar.advance(fmt::format("finder's loss {:.3f}, refiner's {:.3f}", losses[0], losses[1]));
    if (progress.step % kCheckpointEvery == 0 || progress.step == schedule.steps ||
        stop_requested())
      save();
    if (stop_requested()) {
      throw Error("stopped after step {} of {}; the same command resumes from {}", progress.step,
                  schedule.steps, checkpoint);
    }
  }
  Round examples = prepare(maker, start, kCalibrationScenes, schedule.seed, -1);
  return in_integers(finder.folded(), examples.finder) +
         in_integers(refiner.folded(), examples.refiner);
}

}  // namespace tagalong::learn
