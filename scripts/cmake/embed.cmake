# tosim_embed(<name> <file>...) makes generated/<name>.inc: the text of the files, one after the
# other, as a string literal.
function(tosim_embed name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "R\"embed(@text@)embed\"" @ONLY)
endfunction()
