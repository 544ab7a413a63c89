#include "bench/support/person_footage.hpp"

#include "bench/support/networks.hpp"
#include "bench/support/stereoboard.hpp"
#include "host/io/error.hpp"
#include "host/io/images.hpp"
#include "host/report/sheet.hpp"

namespace tagalong::bench {
namespace {

void add(PersonFootage& footage, const cv::Mat& image, tagalong_box start = {}) {
  workload::PersonInput& input = footage.inputs.emplace_back();
  input.start = start;
  image.copyTo(cv::Mat(image.size(), CV_8U, input.pixels, sizeof input.pixels[0]));
}

template <class T>
std::string_view bytes_of(const T* values, size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

}  // namespace

FirmwareRun PersonFootage::run_on(Chip chip) const {
  return run_firmware(chip, "person", bytes_of(inputs.data(), inputs.size()),
                      sizeof(workload::PersonResult), bytes_of(&camera, 1));
}

std::vector<workload::PersonResult> PersonFootage::run_on_host() const {
  const tagalong_config config = workload::person_config(camera);
  std::vector<uint8_t> workspace(tagalong_workspace_bytes(&config));
  tagalong_follower* follower = nullptr;
  if (const char* reason = tagalong_create(&config, workspace.data(), workspace.size(), &follower))
    throw Error("{}", reason);
  std::vector<workload::PersonResult> results;
  results.reserve(inputs.size());
  for (const workload::PersonInput& input : inputs) {
    results.push_back(workload::step(follower, input, static_cast<int>(results.size())));
  }
  return results;
}

std::vector<PersonFootage> person_footage() {
  constexpr size_t kInView = 130;
  PersonFootage walk{"stereoboard", {128, 96, 117, 117, 64, 48, {}}, {}};
  PersonFootage florence{"florence", {160, 96, 90, 90, 80, 48, {}}, {}};
  PersonFootage boxed{"given box", florence.camera, {}};
  for (const cv::Mat& pair : stereoboard_walk()) {
    const cv::Mat image =
        copy_of(view_frame(pair.data, 128, 96, 256, PixelFormat::kStereoPair).image);
    add(walk, image);
    if (walk.inputs.size() >= kInView) add(boxed, resized(image, {160, 96}));
  }
  // The box is the one that the perceiver itself finds in that frame.
  for (const workload::PersonResult& result : boxed.run_on_host()) {
    if (result.found != 0) {
      boxed.inputs[0].start = result.box;
      break;
    }
  }
  for (const cv::Mat& view : pose_frames(96)) add(florence, view);
  return {walk, florence, boxed};
}

}  // namespace tagalong::bench
