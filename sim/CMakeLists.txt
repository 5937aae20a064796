tosim_library(sim USES model)
target_link_libraries(tosim_sim PUBLIC PkgConfig::SystemC hwy::hwy)

# Debian builds SystemC as C++17, and its headers refuse to link with any other unless told.
target_compile_definitions(tosim_sim PUBLIC SC_CPLUSPLUS=201703L)

# The kernels' plain loops become vector code only at this level. SSSE3 alone is not worth a copy.
set(kernel_level -O3)
if(TOSIM_SANITIZE)
  set(kernel_level -O1)
endif()
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
set_source_files_properties(
  ${kernels} PROPERTIES COMPILE_OPTIONS ${kernel_level}
                        COMPILE_DEFINITIONS HWY_DISABLED_TARGETS=HWY_SSSE3)

# The loop that hides unfinished results needs that level too. So do the loops over the SRAM's banks,
# whose maxima must also be allowed to ignore NaN and the sign of zero.
if(NOT TOSIM_SANITIZE)
  set_source_files_properties(
    timing/tile/array_steps.cpp timing/tile/compute_unit.cpp timing/tile/sram_banks.cpp
    timing/tile/word_counter.cpp effects/timed_effects.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-ffinite-math-only;-fno-signed-zeros")
endif()
