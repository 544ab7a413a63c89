#pragma once

#include "host/io/box_file.hpp"
#include "host/io/source.hpp"

namespace tagalong {

// One target in one piece of footage.
struct Sequence {
  std::string name;
  std::filesystem::path truth_file;
  Boxes truth;                                // the first frame has a box
  std::filesystem::path footage;              // a video, or the folder of `images`
  std::vector<std::filesystem::path> images;  // one for each entry of `truth`

  Source open() const;
  // Refuses a number of frames other than that of `truth`.
  void check_length(size_t frames) const;
};

// Every sequence in or under `folder`, in the layout of OTB, VOT, UAV123, GOT-10k or LaSOT.
std::vector<Sequence> find_sequences(const std::filesystem::path& folder);

}  // namespace tagalong
