# The toolchain for QEMU's mps2-an386, a Cortex-M4F, with newlib's output through semihosting.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mfloat-abi=hard -ffunction-sections -fdata-sections")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-system-arm -M mps2-an386 -nographic -semihosting -kernel)
set(CRAMPON_RUST_TARGET thumbv7em-none-eabihf CACHE STRING "")

add_link_options(--specs=rdimon.specs -Wl,--gc-sections,--section-start=.vectors=0,--undefined=vectors,-z,noexecstack)
