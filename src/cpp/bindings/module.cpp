#include "base/task.hpp"
#include "bindings/bindings.hpp"

namespace {

void raise_as(const char* name, const char* message) {
  pybind11::set_error(pybind11::module_::import("pyengine.errors").attr(name), message);
}

// pybind11 fixes the signature.
void translate(std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const pyengine::BusyError& error) {
    raise_as("EngineBusyError", error.what());
  } catch (const pyengine::OrphanedError& error) {
    raise_as("EngineClosedError", error.what());
  } catch (const std::invalid_argument& error) {
    raise_as("InvalidValueError", error.what());
  } catch (const std::bad_alloc&) {
    pybind11::set_error(PyExc_MemoryError, "out of memory: ask for less hash or fewer threads");
  }
}

}  // namespace

PYBIND11_MODULE(PYENGINE_MODULE, module) {
  using namespace pyengine::bindings;
  pybind11::register_local_exception_translator(translate);
  module.attr("LEVEL") = PYENGINE_LEVEL;
  module.attr("COMPILER") = PYENGINE_COMPILER;
  bind_board(module);
  bind_weights(module);
  bind_engine(module);
  bind_arrays(module);
  bind_probe(module);
  bind_solver(module);
  bind_certificates(module);
  bind_verify(module);
  bind_training(module);
}
