#include "host/link/dry_run.hpp"

#include <mutex>
#include <thread>
#include <utility>

#include "host/link/stand_in.hpp"

namespace tagalong::link {
namespace {

class DryChannel : public Channel {
 public:
  DryChannel(const Url& url, Listener listener)
      : listener_(std::move(listener)),
        stand_in_(make_stand_in(url, [this](Bytes bytes, Delivery) { listener_.received(bytes); })),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void send(Bytes bytes, Delivery /*delivery*/) override {
    const std::scoped_lock lock(mutex_);
    sent_.insert(sent_.end(), bytes.begin(), bytes.end());
  }

  std::string trouble() const override { return ""; }

 private:
  Buffer take_sent() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(sent_, {});
  }

  void run(const std::stop_token& stop) {
    constexpr DroneState kHovering{.has_position = true, .position = {0, 0, 1.5F}};
    while (!stop.stop_requested()) {
      stand_in_->fly(kHovering, now());
      stand_in_->receive(take_sent(), now());
      std::this_thread::sleep_for(seconds(0.01));
    }
  }

  Listener listener_;
  std::unique_ptr<StandIn> stand_in_;
  std::mutex mutex_;
  Buffer sent_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Channel> open_dry_channel(const Url& url, Listener listener) {
  return std::make_unique<DryChannel>(url, std::move(listener));
}

}  // namespace tagalong::link
