tosim_library(explore USES driver traces)
target_link_libraries(tosim_explore PRIVATE nlohmann_json::nlohmann_json csv Eigen3::Eigen)
# Eigen would block its sums by the host's caches, and a search would round differently on each.
set_source_files_properties(search/gaussian_process.cpp PROPERTIES COMPILE_DEFINITIONS EIGEN_NO_CPUID)
