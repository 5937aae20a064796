find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_subdirectory(fuzz)

# Tests spend their time in the libraries, and compile much faster unoptimised.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tosim_test_support STATIC ${support})
target_link_libraries(tosim_test_support PUBLIC tosim_model GTest::gmock)

# One program for each folder. It runs in the source tree, so samples have relative paths.
foreach(folder model compiler sim traces driver explore)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE tosim_test_support tosim_${folder} rapidcheck
                                                  GTest::gmock_main)
    if(NOT folder STREQUAL model)
      target_link_libraries(${folder}_tests PRIVATE tosim_driver)
    endif()
    add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
