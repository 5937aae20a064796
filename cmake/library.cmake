# Makes the library tosim_<name> from every source file below the current folder.
function(tosim_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(tosim_${name} STATIC ${sources})
  target_include_directories(tosim_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_include_directories(tosim_${name} SYSTEM PUBLIC
                             $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
endfunction()
