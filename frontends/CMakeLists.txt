tosim_library(frontends USES tosa)
target_link_libraries(tosim_frontends PRIVATE csv nlohmann_json::nlohmann_json)
