#include "host/link/channel.hpp"

#include <linux/sockios.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/post.hpp>
#include <asio/serial_port.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <mutex>
#include <optional>
#include <thread>

#include "host/io/error.hpp"
#include "host/link/clock.hpp"

namespace tagalong::link {
namespace {

using asio::ip::tcp;
using asio::ip::udp;
using namespace std::chrono_literals;

constexpr double kPeerSilence = 2;        // s, after which udpin:// hears other senders again
constexpr double kConnectionSilence = 5;  // s, after which tcp:// connects afresh
constexpr size_t kCongestedBytes = 256;
constexpr size_t kMaxQueuedBytes = 1 << 20;

// One thread runs every handler, so only `trouble_` needs a lock.
class Line : public Channel {
 public:
  Line(Url url, Listener listener) : url_(std::move(url)), listener_(std::move(listener)) {}

  void send(Bytes bytes, Delivery delivery) override {
    asio::post(io_, [this, delivery, copy = Buffer(bytes.begin(), bytes.end())] {
      write(copy, delivery);
    });
  }

  std::string trouble() const override {
    const std::scoped_lock lock(mutex_);
    return trouble_;
  }

  void start() {
    thread_ = std::thread([this] { io_.run(); });
  }

 protected:
  virtual void write(const Buffer& bytes, Delivery delivery) = 0;

  // For the final class's destructor. `last` must see to it that `io_` stops.
  void finish(std::function<void()> last) {
    asio::post(io_, std::move(last));
    if (thread_.joinable()) thread_.join();
  }

  void report(std::string trouble) {
    const std::scoped_lock lock(mutex_);
    trouble_ = std::move(trouble);
  }

  // IPv4 is preferred, since no drone listens on anything else.
  template <class Protocol>
  typename Protocol::endpoint resolve() {
    const auto found = typename Protocol::resolver(io_).resolve(
        url_.host, std::to_string(url_.port), asio::ip::resolver_base::numeric_service);
    for (const auto& entry : found) {
      if (entry.endpoint().address().is_v4()) return entry.endpoint();
    }
    return found.begin()->endpoint();
  }

  Url url_;
  Listener listener_;
  asio::io_context io_;
  std::array<uint8_t, 1 << 16> inbox_{};
  double heard_ = kNever;

 private:
  mutable std::mutex mutex_;
  std::string trouble_;
  std::thread thread_;
};

class Datagrams final : public Line {
 public:
  Datagrams(const Url& url, Listener listener) : Line(url, std::move(listener)) {
    const udp::endpoint address = resolve<udp>();
    socket_.open(address.protocol());
    socket_.non_blocking(true);
    if (url.transport == Transport::kUdpIn) {
      socket_.bind(address);
    } else {
      socket_.connect(address);
      peer_ = address;
    }
    read();
  }
  ~Datagrams() override {
    finish([this] { io_.stop(); });
  }

 private:
  void read() {
    socket_.async_receive_from(
        asio::buffer(inbox_), sender_, [this](std::error_code error, size_t size) {
          const bool welcome = !error && (sender_ == peer_ || now() - heard_ > kPeerSilence);
          if (welcome && listener_.received({inbox_.data(), size})) {
            peer_ = sender_;
            heard_ = now();
          }
          report(error ? error.message() : "");
          read();
        });
  }

  void write(const Buffer& bytes, Delivery /*delivery*/) override {
    std::error_code error;
    if (peer_) socket_.send_to(asio::buffer(bytes), *peer_, 0, error);
    if (error) report(error.message());
  }

  udp::socket socket_{io_};
  udp::endpoint sender_;
  std::optional<udp::endpoint> peer_;
};

template <class Stream>
class Streamed : public Line {
 public:
  Streamed(const Url& url, Listener listener) : Line(url, std::move(listener)) {}

 protected:
  static constexpr bool kTcp = std::is_same_v<Stream, tcp::socket>;

  // Starts to open `stream_`, and leads to begin() or drop().
  virtual void open() = 0;

  // A handler that is skipped once the stream that it was for has been dropped.
  template <class Then>
  auto unless_failed(Then then) {
    return [this, then, stream = streams_dropped_](std::error_code error, auto... result) {
      if (stream != streams_dropped_) return;
      if (error) {
        drop(error == asio::error::eof ? "the other end closed the line" : error.message());
      } else {
        then(result...);
      }
    };
  }

  void begin() {
    std::error_code ignored;
    if constexpr (kTcp) stream_.set_option(tcp::no_delay(true), ignored);
    state_ = State::kOpen;
    heard_ = now();
    report("");
    listener_.opened();
    read();
  }

  void drop(const std::string& reason) {
    std::error_code ignored;
    // Without lingering, commands that are still unsent die with the connection.
    if constexpr (kTcp) stream_.set_option(tcp::socket::linger(true, 0), ignored);
    stream_.close(ignored);
    ++streams_dropped_;
    queued_.clear();
    writing_.clear();
    state_ = State::kClosed;
    report(reason);
    if (closing_) io_.stop();
  }

  void watch() {
    if (closing_) return;
    if (state_ == State::kClosed) {
      state_ = State::kOpening;
      heard_ = now();
      open();
    } else if (url_.transport == Transport::kTcp && now() - heard_ > kConnectionSilence) {
      drop("no answer");
    }
    timer_.expires_after(250ms);
    timer_.async_wait([this](std::error_code) { watch(); });
  }

  void close() {
    finish([this] {
      closing_ = true;
      if (state_ != State::kOpen) io_.stop();
      timer_.expires_after(500ms);
      timer_.async_wait([this](std::error_code) { io_.stop(); });
      flush();
    });
  }

  enum class State { kClosed, kOpening, kOpen };
  State state_ = State::kClosed;
  Stream stream_{io_};

 private:
  void read() {
    stream_.async_read_some(asio::buffer(inbox_), unless_failed([this](size_t size) {
                              heard_ = now();
                              listener_.received({inbox_.data(), size});
                              read();
                            }));
  }

  void write(const Buffer& bytes, Delivery delivery) override {
    if (state_ != State::kOpen) return;
    int unsent = 0;
    ioctl(stream_.native_handle(), kTcp ? SIOCOUTQNSD : TIOCOUTQ, &unsent);
    const size_t backlog = queued_.size() + writing_.size() + unsent;
    if (backlog > (delivery == Delivery::kPerishable ? kCongestedBytes : kMaxQueuedBytes)) return;
    queued_.insert(queued_.end(), bytes.begin(), bytes.end());
    flush();
  }

  void flush() {
    if (!writing_.empty()) return;
    if (queued_.empty()) {
      if (closing_) hang_up();
      return;
    }
    writing_.swap(queued_);
    asio::async_write(stream_, asio::buffer(writing_), unless_failed([this](size_t) {
                        writing_.clear();
                        flush();
                      }));
  }

  void hang_up() {
    if constexpr (kTcp) {
      // Closing on unread bytes would reset the connection, and might lose the last command.
      std::error_code ignored;
      stream_.shutdown(tcp::socket::shutdown_send, ignored);
    } else {
      io_.stop();
    }
  }

  asio::steady_timer timer_{io_};
  Buffer queued_;
  Buffer writing_;
  int streams_dropped_ = 0;
  bool closing_ = false;
};

// Connects, or for tcpin:// serves one client at a time, as the AI-deck does.
class Connection final : public Streamed<tcp::socket> {
 public:
  Connection(const Url& url, Listener listener)
      : Streamed(url, std::move(listener)), address_(resolve<tcp>()) {
    if (url.transport == Transport::kTcpIn) acceptor_.emplace(io_, address_);
    asio::post(io_, [this] { watch(); });
  }
  ~Connection() override { close(); }

 private:
  void open() override {
    const std::function<void(std::error_code)> then = unless_failed([this] { begin(); });
    if (acceptor_) {
      acceptor_->async_accept(stream_, then);
    } else {
      stream_.async_connect(address_, then);
    }
  }

  tcp::endpoint address_;
  std::optional<tcp::acceptor> acceptor_;
};

class Serial final : public Streamed<asio::serial_port> {
 public:
  Serial(const Url& url, Listener listener) : Streamed(url, std::move(listener)) {
    open_device();
    state_ = State::kOpening;
    asio::post(io_, [this] {
      begin();
      watch();
    });
  }
  ~Serial() override { close(); }

 private:
  void open_device() {
    stream_.open(url_.host);
    if (flock(stream_.native_handle(), LOCK_EX | LOCK_NB) != 0) {
      throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy));
    }
    stream_.set_option(asio::serial_port::baud_rate(url_.baud));
    stream_.set_option(asio::serial_port::flow_control());
    stream_.set_option(asio::serial_port::stop_bits());
    tcflush(stream_.native_handle(), TCIFLUSH);
  }

  void open() override {
    try {
      open_device();
    } catch (const std::system_error& error) {
      drop(error.code().message());
      return;
    }
    begin();
  }
};

std::unique_ptr<Line> make_line(const Url& url, Listener listener) {
  switch (url.transport) {
    case Transport::kUdp:
    case Transport::kUdpIn:
      return std::make_unique<Datagrams>(url, std::move(listener));
    case Transport::kSerial:
      return std::make_unique<Serial>(url, std::move(listener));
    default:
      return std::make_unique<Connection>(url, std::move(listener));
  }
}

}  // namespace

std::unique_ptr<Channel> open_channel(const Url& url, Listener listener) {
  try {
    std::unique_ptr<Line> line = make_line(url, std::move(listener));
    line->start();
    return line;
  } catch (const std::system_error& error) {
    throw Error("{}: cannot open: {}", url.text, error.what());
  }
}

}  // namespace tagalong::link
