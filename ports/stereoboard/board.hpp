#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/include/tagalong.h"

// What the co-processor needs of an STM32F405 camera board.
namespace tagalong::stereoboard {

// uart.cpp: USART1 on PA9 and PA10.
void open_uart();
bool read_uart(uint8_t& byte);  // false if nothing waits
void write_uart(const uint8_t* bytes, size_t count);

// recorded_camera.cpp, under QEMU. A real board supplies these from its sensors and a timer.
tagalong_config open_camera();           // the default settings, with this camera
bool next_frame(tagalong_frame& frame);  // false if none is ready; it lasts until the next call
uint32_t now_us();

}  // namespace tagalong::stereoboard
