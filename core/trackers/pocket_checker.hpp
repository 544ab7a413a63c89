#pragma once

#include "core/trackers/pocket_context.hpp"
#include "core/trackers/pocket_shortlist.hpp"

namespace tagalong {

// The second stage: how like a person a window is, and where their box really lies.
class PocketChecker {
 public:
  Status init(const PocketModel& model, Arena& arena);

  // A model without hidden units returns `window` as it is.
  Detection check(const GreyView& image, const Detection& window);

 private:
  PocketModel model_;
  PocketContext context_;
};

}  // namespace tagalong
