#pragma once

#include <memory>
#include <string>

#include "host/link/bytes.hpp"
#include "host/link/url.hpp"

namespace tagalong::link {

// Called on the channel's own thread, possibly before open_channel() has returned.
struct Listener {
  // Returns whether the bytes held a message of the right drone. udpin:// answers only a sender
  // of those, and hears no other sender while that one keeps talking.
  std::function<bool(Bytes)> received;
  // A new stream begins, so what is left of the last one is void.
  std::function<void()> opened = [] {};
};

// A line that reconnects by itself. Its destructor allows half a second for what is still queued.
class Channel {
 public:
  virtual ~Channel() = default;
  // From any thread, and never blocking. While the line is down, everything is dropped.
  virtual void send(Bytes bytes, Delivery delivery) = 0;
  // Why the line is down, if that is known.
  virtual std::string trouble() const = 0;
};

// Throws if the host is unknown, the port taken or the device missing.
std::unique_ptr<Channel> open_channel(const Url& url, Listener listener);

}  // namespace tagalong::link
