#include "bench/support/stereoboard.hpp"

#include "bench/mcu/pocket_input.hpp"
#include "bench/support/data.hpp"
#include "bench/support/drawn_walk.hpp"
#include "host/io/error.hpp"
#include "host/io/images.hpp"

namespace tagalong::bench {

std::vector<cv::Mat> stereoboard_walk() {
  std::vector<cv::Mat> pairs;
  if (const auto folder = real_data("stereoboard/walk")) {
    for (const auto& file : list_images(*folder)) pairs.push_back(read_grey(file));
    return pairs;
  }
  const DrawnWalk walk;
  pairs.reserve(275);
  for (int index = 0; index < 275; ++index) {
    pairs.push_back(
        walk.stereo_pair(index < 80 ? Vector3{-1, 0, 0} : DrawnWalk::position(index), index));
  }
  return pairs;
}

std::vector<workload::PocketResult> follow_on_host(const std::vector<cv::Mat>& pairs) {
  const tagalong_config config = workload::pocket_config();
  std::vector<uint8_t> workspace(tagalong_workspace_bytes(&config));
  tagalong_follower* follower = nullptr;
  if (const char* reason = tagalong_create(&config, workspace.data(), workspace.size(), &follower))
    throw Error("{}", reason);
  std::vector<workload::PocketResult> results;
  results.reserve(pairs.size());
  for (const cv::Mat& pair : pairs)
    results.push_back(workload::step(follower, pair.data, static_cast<int>(results.size())));
  return results;
}

}  // namespace tagalong::bench
