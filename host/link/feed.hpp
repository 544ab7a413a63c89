#pragma once

#include <exception>
#include <thread>

#include "host/link/deck.hpp"

namespace tagalong::link {

struct Arrival {
  Capture capture;
  double time = 0;  // of its capture, on the link's clock
};

// A stream URL that names a file with a length is a recording too.
bool is_recording(const Source& source, const std::string& name);

// Reads a source on a thread of its own, so that whoever is slow gets the newest frame instead of a
// queue. A recording plays at its own rate, and a camera or stream that fails is opened again.
class Feed {
 public:
  // `delay` is the seconds from a live frame's capture to the start of its arrival.
  Feed(Source& source, SourceOptions options, double delay);
  ~Feed();

  // Waits a twentieth of a second at most. It throws what the source threw.
  std::optional<Arrival> next();
  bool ended() const { return ended_; }

 private:
  void play(Source& source, const std::stop_token& stop);
  void watch(Source& source, const std::stop_token& stop);

  SourceOptions options_;
  double delay_;
  std::shared_ptr<Deck> deck_;
  Newest<Arrival> newest_;
  std::exception_ptr failure_;
  bool ended_ = false;
  std::jthread thread_;
};

}  // namespace tagalong::link
