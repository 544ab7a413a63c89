#include "host/cli/command.hpp"
#include "host/cli/options.hpp"
#include "host/io/files.hpp"
#include "host/learn/framer/training.hpp"
#include "host/learn/pose/backend.hpp"

namespace tagalong::cli {
namespace {

struct TrainFramer {
  fs::path people;
  std::vector<fs::path> backgrounds;
  fs::path out;
  learn::FramerSchedule schedule;

  void declare(CLI::App& app) {
    app.add_option("PEOPLE", people, "A folder of photos of people, with people.csv")->required();
    app.add_option("--backgrounds", backgrounds, "Folders of photos with nobody")->required();
    app.add_option("--out", out, "The model file to write")->required();
    app.add_option("--steps", schedule.steps, "Of 128 crops")->check(between(1, 10'000'000));
    app.add_option("--seed", schedule.seed, "The same seed gives the same model");
  }

  void run() const {
    const fs::path table = people / "people.csv";
    check_distinct({out}, {table});
    Output output(out);
    const learn::Subjects subjects = learn::read_subjects(table);
    const Backgrounds photos(backgrounds);
    // On pictures and layers this small, more threads only spin.
    cv::setNumThreads(1);
    learn::use_threads(1);
    const network::FloatNetwork framer = train_framer(subjects, photos, schedule);
    output.write(quantise_framer(framer, subjects, photos).bytes());
    output.commit();
  }
};

const Command command("train framer", "Train the network that fits the lock's box to a person",
                      define<TrainFramer>);

}  // namespace
}  // namespace tagalong::cli
