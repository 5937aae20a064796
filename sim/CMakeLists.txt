tosim_library(sim)
target_link_libraries(tosim_sim PUBLIC tosim_model PkgConfig::SystemC hwy::hwy)

# Debian builds SystemC as C++17, and its headers refuse to link with any other unless told.
target_compile_definitions(tosim_sim PUBLIC SC_CPLUSPLUS=201703L)
