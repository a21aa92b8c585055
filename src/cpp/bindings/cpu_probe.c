/* The module `_cpu`: which cores this processor and operating system can run. It is built with no
 * CPU flags, so it is safe to load before any core is. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "base/cpu_level.h"

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_cpu"};

PyMODINIT_FUNC PyInit__cpu(void) {
  PyObject* module = PyModule_Create(&definition);
  if (module != NULL &&
      PyModule_AddIntConstant(module, "level_count", pyengine_level_count()) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
