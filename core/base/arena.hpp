#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/base/math.hpp"
#include "core/base/status.hpp"

namespace tagalong {

// Hands out pieces of the caller's workspace. Made without memory it only counts, so one function
// both sizes a workspace and lays it out:
//
//   Arena sizing;                        Arena arena(memory, sizing.needed());
//   (void)tracker.init(settings, sizing);  Status status = tracker.init(settings, arena);
class Arena {
 public:
  static constexpr size_t kAlignment = sizeof(void*) == 8 ? 64 : 8;

  constexpr Arena() = default;
  Arena(void* memory, size_t bytes) {
    const size_t padding = -reinterpret_cast<uintptr_t>(memory) % kAlignment;
    if (memory == nullptr || bytes < padding) return;
    base_ = static_cast<uint8_t*>(memory) + padding;
    capacity_ = bytes - padding;
  }

  // Uninitialised storage, or null once the memory has run out. Check status() before any use.
  template <class T>
  T* take(size_t count) {
    const size_t start = used_;
    used_ += math::round_up(count * sizeof(T), kAlignment);
    return status().ok() ? reinterpret_cast<T*>(base_ + start) : nullptr;
  }

  // Bytes for everything taken so far, whatever the alignment of the memory.
  size_t needed() const { return used_ + kAlignment - 1; }

  Status status() const {
    return base_ != nullptr && used_ <= capacity_ ? Status()
                                                  : Status::refused("the workspace is too small");
  }

 private:
  uint8_t* base_ = nullptr;
  size_t capacity_ = 0;
  size_t used_ = 0;
};

}  // namespace tagalong
