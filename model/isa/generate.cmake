find_program(FLATC flatc REQUIRED)
set(schema ${CMAKE_CURRENT_LIST_DIR}/program.fbs)
set(header ${PROJECT_BINARY_DIR}/generated/program_generated.h)
add_custom_command(
  OUTPUT ${header}
  COMMAND ${FLATC} --cpp -o ${PROJECT_BINARY_DIR}/generated ${schema}
  DEPENDS ${schema})
target_sources(tosim_model PRIVATE ${header})
