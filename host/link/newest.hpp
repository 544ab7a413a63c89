#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "host/link/clock.hpp"

namespace tagalong::link {

// Hands items from one thread to another. A newer item replaces one that was not taken in time.
template <class Item>
class Newest {
 public:
  void put(Item item) {
    {
      const std::scoped_lock lock(mutex_);
      item_ = std::move(item);
    }
    changed_.notify_one();
  }

  // Nothing if none comes within `patience` seconds, or if it is closed and empty.
  std::optional<Item> take(double patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, seconds(patience), [&] { return item_ || closed_; });
    return std::exchange(item_, std::nullopt);
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  bool closed() const {
    const std::scoped_lock lock(mutex_);
    return closed_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Item> item_;
  bool closed_ = false;
};

}  // namespace tagalong::link
