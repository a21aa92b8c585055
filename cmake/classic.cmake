# Compiles the inner loops of the classic players, which are in Cython's pure Python mode.
# Python imports a compiled module in preference to the source file beside it.

foreach(name grid evaluations search)
  set(source ${PROJECT_SOURCE_DIR}/src/pyengine/classic/${name}.py)
  set(generated ${PROJECT_BINARY_DIR}/classic_${name}.c)
  add_custom_command(
    OUTPUT ${generated}
    COMMAND Python::Interpreter -m cython -3 -X auto_pickle=False
            --module-name pyengine.classic.${name} -o ${generated} ${source}
    DEPENDS ${source}
    VERBATIM)

  set(module classic_${name})
  Python_add_library(${module} MODULE WITH_SOABI ${generated})
  set_target_properties(${module} PROPERTIES OUTPUT_NAME ${name} C_VISIBILITY_PRESET hidden)
  install(TARGETS ${module} DESTINATION pyengine/classic)
endforeach()
