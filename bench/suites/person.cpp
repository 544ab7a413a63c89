#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "bench/support/networks.hpp"
#include "bench/support/person_footage.hpp"
#include "bench/support/person_scores.hpp"
#include "bench/support/timing.hpp"
#include "host/io/images.hpp"

namespace tagalong::bench {
namespace {

Figures whole_pipeline() {
  FirmwareRun all;
  Figures parts;
  for (const PersonFootage& footage : person_footage()) {
    const FirmwareRun run = footage.run_on(Chip::kCortexM4);
    parts[footage.name] = summarise(run);
    all.instructions.insert(all.instructions.end(), run.instructions.begin(),
                            run.instructions.end());
    if (run.footprint.stack_bytes > all.footprint.stack_bytes) all.footprint = run.footprint;
  }
  Figures figures = summarise(all);
  figures.update(parts);
  return figures;
}

Figures network_alone() {
  return summarise(
      run_firmware(Chip::kCortexM4, "person_net", joined_pixels(pose_frames(32)), sizeof(Vector3)));
}

Figures on_host() {
  const auto model = network::PersonFile::open({});
  network::OwnedPersonDetector detector(model, model.model().finder.camera());
  const std::vector<cv::Mat> frames = pose_frames(32);
  size_t next = 0;
  Figures figures{{"microseconds", 1e6 * median_seconds(640, [&] {
                                     detector.detect(view_of(frames[next++ % frames.size()]));
                                   })}};
  const auto data = real_data("");
  if (!data) return figures;
  const FlorenceScores florence = score_on_florence(model, *data);
  figures.update({{"florence_position_error_m", florence.position_error},
                  {"florence_missed_share", florence.missed},
                  {"florence_range_ratio", florence.range_ratio},
                  {"florence_facing_error_rad", florence.facing_error},
                  {"stereoboard_heads_found_share", score_heads_found(model, *data)},
                  {"himax_false_alarm_share", score_false_alarms(model, *data)}});
  for (const float distance : {1.0F, 1.5F, 2.0F, 3.0F}) {
    figures[fmt::format("nicr_facing_error_rad_at_{}_m", distance)] =
        score_facing(model, *data, distance);
  }
  return figures;
}

const Benchmark follower("mcu", "follower", whole_pipeline);
const Benchmark chip("mcu", "person-net", network_alone);
const Benchmark host("host", "person-net", on_host);

}  // namespace
}  // namespace tagalong::bench
