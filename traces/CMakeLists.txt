tosim_library(traces)
target_link_libraries(tosim_traces PUBLIC tosim_model PRIVATE nlohmann_json::nlohmann_json)
