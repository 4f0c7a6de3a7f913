# The toolchain of ./dev sdk for Linux on Arm64. The C++ runtime goes into the library.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# Highway's NEON target includes the AES instructions. The core uses none of them.
# -Wno-psabi silences notes on how GCC passed arguments before its release 10.
set(CMAKE_CXX_FLAGS_INIT "-march=armv8-a+crypto -Wno-psabi")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -Wl,--gc-sections -s")
