# Contraction to FMA would change the bits of float results from host to host.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# With paths made relative to the source tree, checkouts in different folders share their objects.
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
                                  ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
