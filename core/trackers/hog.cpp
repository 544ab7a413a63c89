#include "core/trackers/hog.hpp"

namespace tagalong {

Status HogLayout::check() const {
  const auto within = math::within<int32_t>;
  if (!within(cell, 1, 8)) return Status::refused("a cell must be 1 to 8 pixels");
  if (!within(bins, 1, kernels::kMaxHogBins)) return Status::refused("there must be 1 to 12 bins");
  if (!within(block, 1, 4) || !within(block_stride, 1, block)) {
    return Status::refused("a block must be 1 to 4 cells, and its stride at most that");
  }
  if (!within(noise_floor, 1, 255)) return Status::refused("the noise floor must be 1 to 255");
  const int32_t sides[] = {window_width, window_height};
  for (const int32_t side : sides) {
    if (!within(side, math::max<int32_t>(8, cell * block), 192)) {
      return Status::refused("the window must be 8 to 192 pixels on each side, and hold a block");
    }
    if ((side - cell * block) % step() != 0) {
      return Status::refused("the cells and blocks must tile the window exactly");
    }
  }
  return features() <= 32768 ? Status() : Status::refused("a window has at most 32768 features");
}

Status HogRows::init(const HogLayout& layout, int max_columns, Arena& arena) {
  if (const Status status = layout.check(); !status.ok()) return status;
  layout_ = layout;
  orientations_.bins = layout.bins;
  for (int bin = 0; bin < layout.bins; ++bin) {
    const float x = math::cos(math::kPi * bin / layout.bins);
    const float y = math::sin(math::kPi * bin / layout.bins);
    const float stretch = 256 / math::max(math::abs(x), y);
    orientations_.x[bin] = static_cast<int16_t>(math::round_to_int(x * stretch));
    orientations_.y[bin] = static_cast<int16_t>(math::round_to_int(y * stretch));
  }
  const int cells = math::round_up(span(max_columns), kernels::kHogOverrun);
  plane_stride_ = 2 * math::round_up(max_columns, kernels::kHogOverrun);
  cell_plane_stride_ = 2 * cells;
  pixel_stride_ = cells * layout.cell + 4;
  pixels_ = arena.take<uint8_t>((layout.cell + 2) * pixel_stride_);
  const int stored_rows = layout.block > 1 ? layout.block : 0;
  cells_ = arena.take<int16_t>(stored_rows * layout.cell_planes() * cell_plane_stride_);
  row_ = arena.take<int16_t>(layout.planes() * plane_stride_);
  return arena.status();
}

void HogRows::describe(const GreyView& image, const Box& window, int16_t* features,
                       int16_t* brightness) {
  const int columns = layout_.columns();
  const int planes = layout_.planes();
  extract(
      image, window.x, window.y, window.height / layout_.window_height, columns, layout_.rows(),
      [this](int) { return row_; },
      [&](int row) {
        if (brightness != nullptr) cell_brightness(columns, brightness + row * columns);
        for (int plane = 0; plane < planes; ++plane, features += 2 * columns) {
          __builtin_memcpy(features, row_ + plane * plane_stride_, 2 * columns * sizeof *features);
        }
      });
}

void HogRows::block_row(const Resampler& pixels, int row, int columns, int16_t* out) {
  const int block = layout_.block;
  const kernels::Planes blocks{out, static_cast<int>(layout_.planes()), plane_stride_};
  if (block == 1) {
    next_cell_row(pixels, columns, blocks);
  } else {
    while (cell_rows_done_ < span(row + 1)) {
      next_cell_row(pixels, span(columns), stored_cells(cell_rows_done_));
    }
    const int channels = 2 * layout_.cell_planes();
    for (int cell = 0; cell < block * block; ++cell) {
      const kernels::Planes cells = stored_cells(row * layout_.block_stride + cell / block);
      for (int channel = 0; channel < channels; channel += 2) {
        for (int column = 0; column < columns; ++column) {
          __builtin_memcpy(&blocks.at(column, cell * channels + channel),
                           &cells.at(column * layout_.block_stride + cell % block, channel),
                           2 * sizeof(int16_t));
        }
      }
    }
  }
  const int area = block * block * layout_.cell * layout_.cell;
  kernels::fast::normalise_blocks(blocks, columns, layout_.noise_floor * area, area > 4 ? 8 : 0);
}

void HogRows::next_cell_row(const Resampler& pixels, int cells, const kernels::Planes& out) {
  const int cell = layout_.cell;
  // Each row of cells starts with the last two lines of the one before.
  const int kept = cell_rows_done_ > 0 ? 2 : 0;
  for (int line = 0; line < cell + 2; ++line) {
    uint8_t* to = pixels_ + line * pixel_stride_;
    if (line < kept) {
      __builtin_memcpy(to, to + cell * pixel_stride_, math::round_up(cells * cell + 2, 4));
    } else {
      pixels.row(cell_rows_done_ * cell + line, to);
    }
  }
  kernels::fast::cell_histograms(pixels_, pixel_stride_, cell, orientations_, cells, out);
  ++cell_rows_done_;
}

void HogRows::cell_brightness(int cells, int16_t* out) const {
  const int cell = layout_.cell;
  const uint8_t* above = pixels_ + (cell + 1) / 2 * (pixel_stride_ + 1);
  const uint8_t* below = above + pixel_stride_;
  for (int i = 0; i < cells; ++i, above += cell, below += cell) {
    out[i] = static_cast<int16_t>((above[0] + above[1] + below[0] + below[1]) >> 2);
  }
}

kernels::Planes HogRows::stored_cells(int cell_row) const {
  const int planes = layout_.cell_planes();
  return {cells_ + cell_row % layout_.block * planes * cell_plane_stride_, planes,
          cell_plane_stride_};
}

}  // namespace tagalong
