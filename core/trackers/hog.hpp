#pragma once

#include "core/base/arena.hpp"
#include "core/image/resample.hpp"
#include "core/kernels/hog.hpp"

namespace tagalong {

// The shape of a HOG descriptor. The default is the paper's configuration A with 4 bins.
struct HogLayout {
  int32_t window_width = 24;  // px
  int32_t window_height = 28;
  int32_t cell = 2;  // px on a side
  int32_t bins = 4;
  int32_t block = 1;         // cells on a side, normalised together
  int32_t block_stride = 1;  // cells between blocks
  int32_t noise_floor = 16;  // grey levels of gradient at which a block gets half its full weight

  Status check() const;

  int step() const { return cell * block_stride; }  // px between blocks, and between windows
  int columns() const { return (window_width / cell - block) / block_stride + 1; }
  int rows() const { return (window_height / cell - block) / block_stride + 1; }
  int cell_planes() const { return (bins + 1) / 2; }
  int planes() const { return block * block * cell_planes(); }
  int features() const { return rows() * columns() * planes() * 2; }
};

// Turns part of an image into normalised blocks, a row at a time, so that no level of the image
// pyramid is ever stored.
class HogRows {
 public:
  // For rows of up to `max_columns` blocks.
  Status init(const HogLayout& layout, int max_columns, Arena& arena);

  // Values from one plane of a row to the next.
  int plane_stride() const { return plane_stride_; }

  // Writes each row of blocks to `place(row)` and then calls `done(row)`. The first block's corner
  // is at `x`, `y`, and each pixel of the layout covers `scale` of the image's.
  template <class Place, class Done>
  void extract(const GreyView& image, float x, float y, float scale, int columns, int rows,
               Place place, Done done) {
    const int width = span(columns) * layout_.cell + 2;
    const int height = span(rows) * layout_.cell + 2;
    const Resampler pixels(image, {x - scale, y - scale, width * scale, height * scale}, width,
                           height);
    cell_rows_done_ = 0;
    for (int row = 0; row < rows; ++row) {
      block_row(pixels, row, columns, place(row));
      done(row);
    }
  }

  // The features of one window, in kernels::Filter's order. `max_columns` must span the window.
  // Without blocks, it can also give the brightness at the middle of each cell.
  void describe(const GreyView& image, const Box& window, int16_t* features,
                int16_t* brightness = nullptr);

 private:
  int span(int blocks) const { return (blocks - 1) * layout_.block_stride + layout_.block; }
  void block_row(const Resampler& pixels, int row, int columns, int16_t* out);
  void next_cell_row(const Resampler& pixels, int cells, const kernels::Planes& out);
  void cell_brightness(int cells, int16_t* out) const;
  kernels::Planes stored_cells(int cell_row) const;

  HogLayout layout_;
  kernels::Orientations orientations_{};
  int plane_stride_ = 0;
  int cell_plane_stride_ = 0;
  int pixel_stride_ = 0;
  int cell_rows_done_ = 0;
  uint8_t* pixels_ = nullptr;  // a row of cells, with a line above and below
  int16_t* row_ = nullptr;     // for describe()
  int16_t* cells_ = nullptr;   // the last `block` rows of cells
};

}  // namespace tagalong
