#include "bindings/bindings.hpp"

PYBIND11_MODULE(PYENGINE_MODULE, module) {
  using namespace pyengine::bindings;
  module.attr("LEVEL") = PYENGINE_LEVEL;
  module.attr("COMPILER") = __VERSION__;
  bind_board(module);
}
