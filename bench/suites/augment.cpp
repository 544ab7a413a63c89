#include <fmt/format.h>
#include <sys/resource.h>

#include <fstream>
#include <opencv2/imgproc.hpp>

#include "bench/benchmark.hpp"
#include "bench/support/process.hpp"
#include "bench/support/python.hpp"
#include "bench/support/timing.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/learn/augment/augmenter.hpp"

namespace tagalong::bench {
namespace {

constexpr int kPaperFrames = 2629;
constexpr int kPaperBackgrounds = 15620;

cv::Mat speckle(cv::Size size, cv::RNG& random) {
  cv::Mat image(size, CV_8U);
  random.fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

// A head, a trunk, arms and legs at 1 to 3 m, with a smoothed edge.
cv::Mat person_mask(cv::RNG& random) {
  cv::Mat mask = cv::Mat::zeros(kPoseMaxRows, kPoseWidth, CV_8U);
  const double metre = kPoseCamera.fx / random.uniform(1.0, 3.0);
  const cv::Point2d head(random.uniform(30.0, 130.0), random.uniform(30.0, 70.0));
  const auto limb = [&](cv::Point2d from, cv::Point2d to, double width) {
    cv::line(mask, head + from * metre, head + to * metre, 255, cvRound(width * metre));
  };
  limb({0, 0}, {0, 0.05}, 0.2);
  limb({0, 0.35}, {0, 0.7}, 0.38);
  for (const double side : {-1, 1}) {
    limb({side * 0.2, 0.27}, {side * 0.36, 0.8}, 0.09);
    limb({side * 0.1, 0.8}, {side * 0.18, 1.6}, 0.15);
  }
  cv::GaussianBlur(mask, mask, {}, 1);
  return mask;
}

Figures measure_speed() {
  constexpr int kBackgrounds = 2000, kSamples = 2048, kRounds = 11;
  const Scratch scratch;
  cv::RNG random(1);
  fs::create_directory(scratch / "backgrounds");
  for (int i = 0; i < kBackgrounds; ++i) {
    std::ofstream(scratch / fmt::format("backgrounds/{}.pgm", i))
        << encode_image(speckle({192, 160}, random), ".pgm");
  }
  PoseSet frames(kPaperFrames);
  Output raw(scratch / "frames.raw");
  for (PoseFrame& frame : frames) {
    const cv::Mat mask = person_mask(random);
    frame.image = speckle(mask.size(), random);
    frame.mask = std::make_shared<PackedMask>(mask);
    for (const cv::Mat& layer : {frame.image, mask}) raw.write({layer.ptr<char>(), layer.total()});
  }
  raw.commit();

  const Augmenter augmenter(
      frames, std::make_shared<Backgrounds>(std::vector{scratch / "backgrounds"}), {}, 1);
  cv::Mat batch(64, Augmenter::kSampleBytes, CV_8U);
  uint64_t epoch = 0;
  const double ours = median_seconds(kRounds, [&] {
    for (int i = 0; i < kSamples; ++i) augmenter.sample(epoch, i, batch.ptr(i % batch.rows));
    ++epoch;
  });
  const Figures peer = run_python_peer(
      "augment.py", {scratch.path(), std::to_string(kSamples), std::to_string(kRounds)});
  const auto figures = [](double seconds) {
    return Figures{{"us_per_sample", 1e6 * seconds / kSamples},
                   {"samples_per_s", std::lround(kSamples / seconds)}};
  };
  return {{"tagalong", figures(ours)},
          {"python-opencv", figures(peer["seconds"])},
          {"opencv", peer["opencv"]},
          {"speedup", peer["seconds"].get<double>() / ours}};
}

// Of a short training run. Every row and link is read and held on its own, although they lead to
// few files.
Figures measure_memory() {
  constexpr int kFiles = 50, kFrames = 10 * kPaperFrames;
  const Scratch scratch;
  cv::RNG random(1);
  for (int i = 0; i < kFiles; ++i) {
    write_image(scratch / fmt::format("{}.pgm", i), speckle({kPoseWidth, kPoseMaxRows}, random));
    write_image(scratch / fmt::format("mask{}.pgm", i), person_mask(random));
  }
  std::string labels = "file,mask,x,y,z,phi,subject\n";
  for (int i = 0; i < kFrames; ++i)
    labels += fmt::format("{0}.pgm,mask{0}.pgm,2,0,0,0,{1}\n", i % kFiles, i % 10);
  write_file(scratch / kLabelsFile, labels);
  write_image(scratch / "room.pgm", speckle({320, 240}, random));
  fs::create_directory(scratch / "rooms");
  for (int i = 0; i < kPaperBackgrounds; ++i) {
    fs::create_symlink("../room.pgm", scratch / fmt::format("rooms/{}.pgm", i));
  }
  const std::string program = TAGALONG_BUILD_DIR "/bin/tagalong";
  const Outcome outcome = run_process(
      {program, "train", "pose", ".", "--camera", "himax", "--backgrounds", "rooms", "--epochs",
       "2", "--steps", "5", "--fine-tune-steps", "2", "--threads", "2", "--device", "cpu"},
      scratch.path());
  if (outcome.status != 0) throw Error("{}", outcome.err);
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return {{"frames", kFrames},
          {"backgrounds", kPaperBackgrounds},
          {"peak_mib", children.ru_maxrss / 1024}};
}

const Benchmark speed("train", "augment", measure_speed);
const Benchmark memory("train", "memory", measure_memory);

}  // namespace
}  // namespace tagalong::bench
