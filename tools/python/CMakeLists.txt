find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

# With the stable ABI of Python 3.10, one build of the module serves that version and all later ones.
Python_add_library(_native MODULE native.cpp)
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(_native PRIVATE tosim_explore)
target_compile_options(_native PRIVATE -O1)

# build/python/tosim is the whole package, for the tests. Python would prefer a module that an
# earlier build made for one version.
set(package ${PROJECT_BINARY_DIR}/python/tosim)
set_target_properties(_native PROPERTIES SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(REMOVE ${package}/_native.${Python_SOABI}.so)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tosim tosim/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tosim/${module} ${package}/${module} SYMBOLIC)
endforeach()

# The program lies within the package, from where a relative path reaches the bundled libraries.
if(SKBUILD)
  install(TARGETS _native DESTINATION tosim COMPONENT python)
  install(TARGETS tosim DESTINATION tosim/bin COMPONENT python)
  install(FILES _tosim_command.py DESTINATION . COMPONENT python)
endif()
