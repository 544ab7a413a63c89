#pragma once

#include <cstdint>

#include "core/image/view.hpp"
#include "host/learn/augment/look.hpp"

// The per-pixel work of augmentation, dispatched at run time. It is all in integers, so every
// instruction set gives the same bytes. Views have a step of 1, and outputs are dense.
namespace tagalong::pixel_steps {

void composite(const GreyView& front, const GreyView& mask, const GreyView& back, uint8_t* out);

// Both images are 160x96 and dense. They may be the same one.
void apply_look(const Look& look, const uint8_t* image, uint8_t* out);

}  // namespace tagalong::pixel_steps
