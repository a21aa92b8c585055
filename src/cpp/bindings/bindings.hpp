// What the binding files share. Cells cross into Python as indices: y * width + x.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <exception>
#include <vector>

#include "bindings/names.hpp"
#include "board/types.hpp"

namespace pyengine::bindings {

namespace py = pybind11;

void bind_arrays(py::module_& module);
void bind_board(py::module_& module);
void bind_certificates(py::module_& module);
void bind_engine(py::module_& module);
void bind_probe(py::module_& module);
void bind_solver(py::module_& module);
void bind_training(py::module_& module);
void bind_verify(py::module_& module);
void bind_weights(py::module_& module);

template <typename Cells>
std::vector<int> indices(const Variant& variant, const Cells& cells) {
  std::vector<int> result;
  result.reserve(cells.size());
  for (const Cell cell : cells) result.push_back(variant.index(cell));
  return result;
}

// Runs `work` with the GIL released. Not py::gil_scoped_release: at interpreter exit Python ends
// a daemon thread by unwinding it as it retakes the GIL, which from a destructor is an abort.
template <typename Work>
void without_gil(Work&& work) {
  std::exception_ptr failure;
  PyThreadState* const state = PyEval_SaveThread();
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  PyEval_RestoreThread(state);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pyengine::bindings
