#pragma once

#include <cstdint>
#include <functional>

namespace tagalong::learn {

enum class Backend {
  kProcessor,  // with our fused first block
  kReference,  // the processor, with LibTorch's own operators throughout
  kCuda,
};

bool cuda_available();

// Sets up LibTorch and the allocator, for the whole process. 0 means a thread for each core.
void use_threads(int threads);

// Calls work(0) to work(count - 1) on LibTorch's threads. A second pool would fight them for the
// cores, because they spin between operators.
void in_parallel(int64_t count, const std::function<void(int64_t)>& work);

}  // namespace tagalong::learn
