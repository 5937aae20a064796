# Contraction to FMA would change the bits of float results from host to host.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
