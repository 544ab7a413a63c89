#pragma once

#include "core/trackers/lock_filter.hpp"
#include "core/trackers/lock_tones.hpp"

namespace tagalong {

// Where the target should be, and how far off that may prove.
struct Expectation {
  Box box;
  float spread;  // px

  // How much of its score a match at this place keeps.
  float weight(float x, float y) const;
};

// What the lock has learnt of its target's look, and the search for it.
class LockLook {
 public:
  struct Match {
    Box box;
    float score = 0;     // about 1 for the target as it was learnt, and 0 for its surroundings
    float weighted = 0;  // by the expectation
  };

  // `held` must last from a search() to the learn() after it, and `passing` through one call.
  // Returns the bytes that it takes of `passing`.
  size_t reserve(Arena& kept, Arena& held, Arena passing);

  void start(const GreyView& image, const Box& box);
  // Once for each frame, before all else.
  void meter(const GreyView& image, bool lost);

  enum class Reach {
    kHome,    // wide, in the target's own surroundings
    kAbroad,  // wide, where the surroundings are not to be learnt
    kClose,   // two cells each way
  };
  // The best match around `box`, at its size.
  Match search(const GreyView& image, const Box& box, const Expectation& expected, Reach reach);

  // How much the target in `box` seems to have grown, as a logarithm.
  float growth(const GreyView& image, const Box& box);

  // Learns the target in `box`, against all else in the last search, which must be of this frame.
  void learn(const GreyView& image, const Box& box);

 private:
  struct Place {
    int x;
    int y;
  };

  int places_across() const { return grid_.columns - cells_.columns + 1; }
  int places_down() const { return grid_.rows - cells_.rows + 1; }
  Place lay(CellGrid& grid, const Box& box, int columns, int rows) const;
  void survey(const GreyView& image, const Box& box, Reach reach, float adapt);
  void score_places();
  float fused(int x, int y) const;
  kernels::Window view(const GreyView& image, const Box& box);
  void train(const Box& box, const kernels::Window& target, float rate);

  LockFeatures features_;
  LockFilter filter_;
  LockTones tones_;
  TargetCells cells_;
  CellGrid grid_;            // of the last search
  CellGrid patch_;           // of one view
  float* scores_ = nullptr;  // of the filter at each place in grid_
  int lessons_ = 0;
};

}  // namespace tagalong
