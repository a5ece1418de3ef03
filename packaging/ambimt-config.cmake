# find_package(ambimt) gives the target ambimt::ambimt, for C and C++23.
get_filename_component(_ambimt_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET ambimt::ambimt)
  add_library(ambimt::ambimt SHARED IMPORTED)
  set_target_properties(ambimt::ambimt PROPERTIES
    IMPORTED_LOCATION "${_ambimt_prefix}/lib/libambimt.so"
    IMPORTED_SONAME libambimt.so
    INTERFACE_INCLUDE_DIRECTORIES "${_ambimt_prefix}/include")
  if(CMAKE_CXX_COMPILER_LOADED)
    set_property(TARGET ambimt::ambimt PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_23)
  endif()
endif()
unset(_ambimt_prefix)
