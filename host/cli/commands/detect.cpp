#include "host/cli/chosen_detector.hpp"
#include "host/cli/command.hpp"
#include "host/cli/each_frame.hpp"
#include "host/cli/options.hpp"
#include "host/io/csv.hpp"

namespace tagalong::cli {
namespace {

struct DetectOptions {
  SourceOptions source{.name = {}, .mixed_sizes = true};
  ChosenDetector detector;
  fs::path out;

  void declare(CLI::App& app) {
    add_source_options(app, source);
    app.add_option("--out", out, "CSV of file,x,y,w,h,score; by default standard output");
    detector.declare(app);
  }

  void run() {
    check_distinct({out}, {source.name, detector.model()});
    detector.open();
    Source frames(source);
    Output output(out);
    output.write("file,x,y,w,h,score\n");
    write_each_frame(frames, output, "detect", [&](const Capture& capture) {
      const auto [found, box, confidence] = detector.detect(frames, capture);
      if (!found) return csv_path(capture.name) + ",,,,,\n";
      return fmt::format("{},{:.2f},{:.2f},{:.2f},{:.2f},{:.4f}\n", csv_path(capture.name), box.x,
                         box.y, box.width, box.height, confidence);
    });
  }
};

const Command command("detect", "Write the best box of each image, searched on its own",
                      define<DetectOptions>);

}  // namespace
}  // namespace tagalong::cli
