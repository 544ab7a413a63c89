#include "core/trackers/pocket_shortlist.hpp"

namespace tagalong {

void Shortlist::scan(PocketScanner& scanner, const GreyView& image, const WindowGrid& grid,
                     const Box& near, float preference) {
  // Comparing sums spares a processor without an FPU nearly all the float work.
  const auto sum_to_beat = [&] {
    const PocketModel::Header& model = scanner.model();
    const float score = math::max(score_to_beat(), -1e6F);
    return static_cast<int32_t>(
        math::clamp((score - model.bias) / model.weight_scale, -2.1e9F, 2.1e9F));
  };
  int32_t bar = sum_to_beat();
  scanner.scan(image, grid, [&](int first, int row, const int32_t* sums, int count) {
    for (int i = 0; i < count; ++i) {
      if (sums[i] <= bar || (i > 0 && sums[i - 1] >= sums[i]) ||
          (i + 1 < count && sums[i + 1] > sums[i]))
        continue;
      const Box window = scanner.window(grid, first + i, row);
      offer({window, scanner.score(sums[i]) - distance_penalty(window, near, preference)});
      bar = sum_to_beat();
    }
  });
}

void Shortlist::offer(const Detection& window) {
  constexpr float kSameWindow = 0.5F;
  if (window.score <= score_to_beat()) return;
  int kept = 0;
  for (int i = 0; i < size_; ++i) {
    const bool same = overlap(entries_[i].box, window.box) > kSameWindow;
    // Better entries come first, so none has been dropped by the time one of them wins.
    if (same && entries_[i].score >= window.score) return;
    if (!same) entries_[kept++] = entries_[i];
  }
  size_ = math::min(kept + 1, places_);
  int place = size_ - 1;
  for (; place > 0 && entries_[place - 1].score < window.score; --place)
    entries_[place] = entries_[place - 1];
  entries_[place] = window;
}

}  // namespace tagalong
