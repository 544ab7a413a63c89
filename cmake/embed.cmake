# Compiles FILE into TARGET as tagalong::NAME and tagalong::NAMESize, which HEADER declares.
function(tagalong_embed target file name header)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include \"${header}\"
namespace tagalong {
alignas(8) const uint8_t ${name}[] = {${bytes}};
const size_t ${name}Size = sizeof ${name};
}
")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
