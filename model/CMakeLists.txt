tosim_library(model)
target_link_libraries(tosim_model PUBLIC fmt::fmt
                      PRIVATE flatbuffers::flatbuffers nlohmann_json::nlohmann_json yaml-cpp csv)
