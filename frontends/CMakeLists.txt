tosim_library(frontends USES tosa)
target_link_libraries(tosim_frontends PRIVATE csv stb turbojpeg nlohmann_json::nlohmann_json)
