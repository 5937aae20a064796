tosim_library(model)
target_link_libraries(tosim_model PUBLIC fmt::fmt
                      PRIVATE flatbuffers::flatbuffers_shared nlohmann_json::nlohmann_json yaml-cpp csv xxhash)

# The interpreter's sums are plain loops, which g++ turns into vector code only at this level.
set_source_files_properties(reference/dot_products.cpp PROPERTIES COMPILE_OPTIONS -O3)
