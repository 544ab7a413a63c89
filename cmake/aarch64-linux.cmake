# 64-bit Arm Linux on a Raspberry Pi 3 or later. Set TAGALONG_HIGHWAY_HEADERS for the NEON forms.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT "-mcpu=cortex-a53 -Wno-psabi")
