#include "core/follow/crowd.hpp"

namespace tagalong {
namespace {

constexpr int kMemory = 4;       // surveys
constexpr float kStride = 0.6F;  // the separation that one person can cover between two surveys
constexpr int kMostCounted = 1000;

}  // namespace

void Crowd::begin_survey() {
  for (int i = count_ - 1; i >= 0; --i) {
    list_[i].unchecked = math::min(list_[i].unchecked + 1, kMostCounted);
    if (++list_[i].missed > kMemory) remove(&list_[i]);
  }
}

void Crowd::add(const network::Mark& mark, bool beside_the_followed) {
  Bystander* same = nullptr;
  float least = kStride;
  for (Bystander& known : *this) {
    const float apart = separation(known.mark, mark);
    if (known.missed == 0 || apart >= least) continue;
    least = apart;
    same = &known;
  }
  if (same == nullptr) {
    if (count_ == kMost) return;
    same = &(list_[count_++] = {});
  }
  same->mark = mark;
  same->missed = 0;
  if (beside_the_followed) same->beside = math::min(same->beside + 1, kMostCounted);
}

void Crowd::suspect(const network::Mark& mark) {
  for (const Bystander& known : *this) {
    if (known.missed == 0 && separation(known.mark, mark) < kStride) return;
  }
  add(mark, false);
}

bool Crowd::anyone_near(const network::Mark& mark, float metres) const {
  bool near = false;
  for (const Bystander& other : *this) {
    const float scale = math::max(mark.scale, other.mark.scale);
    near =
        near || (other.is_person() && math::abs(other.mark.head.x - mark.head.x) < metres * scale);
  }
  return near;
}

}  // namespace tagalong
