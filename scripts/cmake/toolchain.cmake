# Contraction to FMA would change the bits of float results from host to host.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# Tuned for no processor in particular, GCC clears and copies small structures with string
# instructions that are slow to start. Tuning chooses among instructions that every x86-64 has.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mtune=icelake-server)
endif()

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

if(TOSIM_SANITIZE STREQUAL "ON")
  set(TOSIM_SANITIZE address,undefined)
endif()
if(TOSIM_SANITIZE)
  add_compile_options(-fsanitize=${TOSIM_SANITIZE} -fno-sanitize-recover=all -g1
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TOSIM_SANITIZE})
  set(CMAKE_CXX_FLAGS_RELEASE -O1)
endif()
if(TOSIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# A sweep tells builds apart by this.
add_link_options(-Wl,--build-id)
