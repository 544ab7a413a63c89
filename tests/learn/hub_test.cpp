#include "host/learn/masks/hub.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "host/io/images.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

// The checksum is FIPS 180's example.
const HubFile kFile{"maker/model", "net.onnx", 3,
                    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"};

// A hub on loopback that redirects kFile to where its bytes are, as the real one does.
class HubTest : public testing::Test {
 protected:
  void SetUp() override {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    ASSERT_EQ(bind(listener_, generic, size) | listen(listener_, 4) |
                  getsockname(listener_, generic, &size),
              0);
    hub = {fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port)), folder / "cache"};
    setenv("no_proxy", "127.0.0.1", 1);
    server_ = std::thread([this] { serve(); });
  }

  void TearDown() override {
    shutdown(listener_, SHUT_RDWR);
    if (server_.joinable()) server_.join();
    close(listener_);
  }

  test::Scratch folder;
  Hub hub;
  std::atomic<const char*> reply = "200 OK\r\nContent-Length: 3\r\n\r\nabc";
  std::atomic<int> downloads = 0;

 private:
  void serve() {
    for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0; close(client)) {
      std::string request;
      for (char letter = 0; !request.ends_with("\r\n\r\n") && read(client, &letter, 1) == 1;)
        request += letter;
      std::string answer = "403 Forbidden\r\n\r\n";
      if (request.starts_with("GET /maker/model/resolve/main/net.onnx ")) {
        answer = "302 Found\r\nLocation: /bytes\r\nConnection: close\r\n\r\n";
      } else if (request.starts_with("GET /bytes ")) {
        answer = reply;
        ++downloads;
      }
      answer.insert(0, "HTTP/1.1 ");
      send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::thread server_;
};

TEST_F(HubTest, DownloadsOnceAndAgainIfTheCopyIsDamaged) {
  const fs::path path = hub.fetch(kFile);
  EXPECT_EQ(read_file(hub.fetch(kFile), kMiB), "abc");
  EXPECT_EQ(downloads, 1);
  write_file(path, "abd");
  EXPECT_EQ(read_file(hub.fetch(kFile), kMiB), "abc");
  EXPECT_EQ(downloads, 2);
}

TEST_F(HubTest, KeepsNothingButTheRightBytes) {
  for (const auto& [answer, cause] : {std::pair("200 OK\r\n\r\nabd", "its SHA-256 is"),
                                      {"200 OK\r\nContent-Length: 3\r\n\r\na", "cannot download"},
                                      {"200 OK\r\n\r\nabcdef", "cannot download"},
                                      {"404 Not Found\r\n\r\n", "404"}}) {
    reply = answer;
    EXPECT_ERROR(hub.fetch(kFile), cause);
    EXPECT_TRUE(fs::is_empty(hub.cache));
  }
}

TEST_F(HubTest, MasksAsksForMaskRcnnAndSaysWhatToDoWhenRefused) {
  write_image(folder / "a.png", cv::Mat::zeros(8, 8, CV_8U));
  const std::string program = TAGALONG_BUILD_DIR "/bin/tagalong";
  const test::Outcome outcome =
      bench::run_process({"env", "HF_ENDPOINT=" + hub.endpoint,
                          "XDG_CACHE_HOME=" + hub.cache.string(), program, "masks", folder.path()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(
      outcome.err,
      testing::ContainsRegex(
          "MaskRCNN-12-int8.onnx: cannot download.*403\nWithout the download, give --model"));
}

}  // namespace
}  // namespace tagalong
