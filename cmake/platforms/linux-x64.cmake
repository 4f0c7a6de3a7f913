# The toolchain of ./dev sdk for Linux on x86-64. The C++ runtime goes into the library.
set(CMAKE_C_COMPILER cc)
set(CMAKE_CXX_COMPILER c++)
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -Wl,--gc-sections -s")
