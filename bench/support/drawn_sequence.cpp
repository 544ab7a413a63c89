#include "bench/support/drawn_sequence.hpp"

#include <fmt/format.h>

#include "bench/support/drawn_walk.hpp"
#include "host/io/box_file.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"

namespace tagalong::bench {

void draw_sequence(const fs::path& folder, int frames) {
  fs::create_directories(folder / "img");
  const DrawnWalk walk;
  std::string truth;
  std::string labels = "file,x,y,w,h\n";
  for (int index = 0; index < frames; ++index) {
    const std::string name = fmt::format("img/{}.png", index + 1);
    write_image(folder / name, walk.frame(index));
    const Box box = DrawnWalk::box(DrawnWalk::position(index));
    labels += name + ',' + box_line(box);
    truth += box_line(Box{box.x + 1, box.y + 1, box.width, box.height});
  }
  write_file(folder / "groundtruth_rect.txt", truth);
  write_file(folder / "labels.csv", labels);
}

}  // namespace tagalong::bench
