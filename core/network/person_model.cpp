#include "core/network/person_model.hpp"

#include "core/network/marks.hpp"

namespace tagalong::network {
namespace {

FileHeader header_of(const void* bytes, size_t size) {
  FileHeader header{0, 0, 0, 0, Task::kPose, {}, 0};
  if (bytes != nullptr && size >= sizeof header) __builtin_memcpy(&header, bytes, sizeof header);
  return header;
}

// Whether its cells lie where cell_anchor() says, at any size of input.
bool keeps_the_grid(const Model& finder) {
  int stride = 1;
  for (int i = 0; i < finder.layer_count() && stride <= kFinderStride; ++i) {
    const LayerShape& shape = finder.layer(i).shape;
    const int side = 2 * shape.padding + 1;
    if (shape.kernel_width != side || shape.kernel_height != side || shape.pool != 1) return false;
    stride *= shape.stride;
  }
  return stride == kFinderStride;
}

Status open_both(PersonModel& model, const uint8_t* bytes, size_t size) {
  const size_t first = math::min<size_t>(header_of(bytes, size).file_bytes, size);
  const Status finder = model.finder.open(bytes, first > 0 ? first : size, Task::kFinder);
  if (!finder.ok()) return finder;
  if (!keeps_the_grid(model.finder)) {
    return Status::refused("a finder has centred kernels and a stride of 16 in all");
  }
  if (size - first < sizeof(FileHeader)) return Status::refused("the model is cut short");
  const Status refiner = model.refiner.open(bytes + first, size - first, Task::kRefiner);
  if (!refiner.ok()) return refiner;
  const Camera& crop = model.refiner.camera();
  return crop.width == kCropWidth && crop.height == kCropHeight
             ? Status()
             : Status::refused("a refiner takes crops of 40x48");
}

}  // namespace

Status PersonModel::open(const void* bytes, size_t size) {
  const Status status = open_both(*this, static_cast<const uint8_t*>(bytes), size);
  if (!status.ok()) *this = {};
  return status;
}

bool is_person_model(const void* bytes, size_t size) {
  const FileHeader header = header_of(bytes, size);
  return header.magic == kModelMagic && header.task == Task::kFinder;
}

}  // namespace tagalong::network
