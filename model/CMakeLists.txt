tosim_library(model)
target_link_libraries(tosim_model PUBLIC fmt::fmt
                      PRIVATE flatbuffers::flatbuffers nlohmann_json::nlohmann_json yaml-cpp)

# Sub-folders that generate code say how in a file of their own.
file(GLOB generators CONFIGURE_DEPENDS */generate.cmake)
foreach(generator ${generators})
  include(${generator})
endforeach()
