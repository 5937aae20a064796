# Numbers and tensors are a library of their own, because they are all that tosa/ may use.
tosim_library(tensors FOLDERS base numeric tensor)
target_link_libraries(tosim_tensors PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json yaml-cpp xxhash)

tosim_library(model FOLDERS config cost isa stats USES tensors)
target_link_libraries(tosim_model PRIVATE flatbuffers::flatbuffers_shared nlohmann_json::nlohmann_json)

# The loop over a row of its table becomes vector code only at this level.
if(NOT TOSIM_SANITIZE)
  set_source_files_properties(isa/access_history.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
