# What `cmake --install` and `cpack` give.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Only what the two public headers declare is exported.
add_library(npu SHARED sim/platform/npu.cpp sim/platform/image.cpp)
set_target_properties(npu PROPERTIES OUTPUT_NAME tosim SOVERSION 1)
target_link_libraries(npu PRIVATE tosim_sim PUBLIC PkgConfig::SystemC)
target_compile_definitions(npu INTERFACE SC_CPLUSPLUS=201703L)
target_compile_features(npu INTERFACE cxx_std_17)
target_include_directories(npu INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
foreach(header npu.h image.h)
  configure_file(sim/platform/${header} include/tosim/${header} COPYONLY)
endforeach()

add_custom_command(
  OUTPUT config.schema.json
  COMMAND tosim config --schema > config.schema.json
  DEPENDS tosim)
add_custom_target(schema ALL DEPENDS config.schema.json)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tosim)
write_basic_package_version_file(tosim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS tosim npu EXPORT tosim-targets)
install(EXPORT tosim-targets NAMESPACE tosim:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/tosim-config.cmake ${PROJECT_BINARY_DIR}/tosim-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/tosim TYPE INCLUDE)
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/tosim)
install(FILES ${PROJECT_BINARY_DIR}/config.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tosim)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md DEVELOPERS.md TYPE DOC)
install(FILES traces/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/traces)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tosim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiles TOSA graphs for an NPU and simulates them")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsystemc-dev, pkgconf, python3-venv")
include(CPack)
