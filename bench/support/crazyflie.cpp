#include "bench/support/crazyflie.hpp"

#include <opencv2/imgproc.hpp>

#include "bench/support/standing_person.hpp"
#include "host/io/error.hpp"

namespace tagalong::bench {

CrazyflieRun run_crazyflie() {
  using workload::DeckInput;
  StandingPerson scene("himax");

  const tagalong_config config = workload::deck_config();
  std::vector<uint8_t> memory(tagalong_eye_bytes(&config, 0));
  tagalong_eye* eye = nullptr;
  if (const char* refusal = tagalong_eye_create(&config, 0, memory.data(), memory.size(), &eye)) {
    throw Error("the deck: {}", refusal);
  }
  workload::HoveringHelm helm;
  std::vector<DeckInput> inputs(30);
  CrazyflieRun run;
  for (DeckInput& input : inputs) {
    input.time_us = helm.now_us;
    input.beacon = helm.order.beacon;
    cv::Mat frame(DeckInput::kHeight, DeckInput::kWidth, CV_8U, input.pixels);
    // The simulated Himax gives the middle rows, at half the size.
    cv::Mat middle;
    cv::resize(scene.next_frame(), middle, {DeckInput::kWidth, DeckInput::kHeight - 50});
    cv::copyMakeBorder(middle, frame, 25, 25, 0, 0, cv::BORDER_REPLICATE);
    run.on_host.push_back(helm.tick(workload::look(eye, input)));
  }
  run.deck = run_firmware(
      Chip::kRv32imc, "deck",
      {reinterpret_cast<const char*>(inputs.data()), inputs.size() * sizeof(DeckInput)},
      sizeof(tagalong_packet));
  run.helm =
      run_firmware(Chip::kCortexM4, "helm", run.deck.result_bytes, sizeof(workload::HelmOutput));
  return run;
}

}  // namespace tagalong::bench
