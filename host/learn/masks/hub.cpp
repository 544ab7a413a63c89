#include "host/learn/masks/hub.hpp"

#include <curl/curl.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>
#include <memory>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/progress.hpp"

namespace tagalong {
namespace {

constexpr long kStallSeconds = 30;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string sha256(std::string_view bytes) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest;
  SHA256(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

struct Transfer {
  std::string bytes;
  Progress progress;
};

size_t receive(char* data, size_t /*size*/, size_t count, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  const size_t mebibytes = transfer.bytes.size() / kMiB;
  transfer.bytes.append(data, count);
  if (transfer.bytes.size() / kMiB > mebibytes) transfer.progress.advance("MiB");
  return count;
}

std::string download(const std::string& url, size_t max_bytes) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  Transfer transfer{{}, {"downloading", max_bytes / kMiB}};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const auto set = [&curl](CURLoption option, auto value) {
    (curl_easy_setopt)(curl.get(), option, value);
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "https,http");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kStallSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, kStallSeconds);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(max_bytes));
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_WRITEFUNCTION, &receive);
  set(CURLOPT_WRITEDATA, &transfer);
  if (const std::string authorities = variable("SSL_CERT_FILE"); !authorities.empty()) {
    set(CURLOPT_CAINFO, authorities.c_str());
  }
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
    throw Error("{}: cannot download: {}", url,
                cause[0] != '\0' ? cause.data() : curl_easy_strerror(code));
  }
  return std::move(transfer.bytes);
}

}  // namespace

Hub Hub::from_environment() {
  const std::string endpoint = variable("HF_ENDPOINT");
  const fs::path cache = variable("XDG_CACHE_HOME");
  return {endpoint.empty() ? "https://huggingface.co" : endpoint,
          (cache.empty() ? fs::path(variable("HOME")) / ".cache" : cache) / "tagalong"};
}

fs::path Hub::fetch(const HubFile& file) const {
  fs::path path = cache / file.name;
  if (fs::exists(path) && fs::file_size(path) == file.bytes &&
      sha256(read_file(path, file.bytes)) == file.sha256) {
    return path;
  }
  const std::string url =
      fmt::format("{}/{}/resolve/main/{}", endpoint, file.repository, file.name);
  fs::create_directories(cache);
  Output output(path);
  fmt::print(stderr, "downloading {} ({:.0f} MB) to {}\n", url, file.bytes / 1e6, path);
  const std::string bytes = download(url, file.bytes);
  if (const std::string sum = sha256(bytes); sum != file.sha256) {
    throw Error("{}: its SHA-256 is {}, not {}; nothing was kept", url, sum, file.sha256);
  }
  output.write(bytes);
  output.commit();
  return path;
}

}  // namespace tagalong
