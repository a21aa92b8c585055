#include "engine/probe.hpp"

#include "bindings/bindings.hpp"

namespace pyengine::bindings {

void bind_probe(py::module_& module) {
  using py::arg;
  py::class_<Probe>(module, "Probe", py::module_local())
      .def(py::init<const Board&, std::shared_ptr<Settings>>(), arg("board"),
           arg("settings").none(false))
      .def("make", &Probe::make, arg("index"))
      .def("unmake", &Probe::unmake)
      .def("key", &Probe::key)
      .def("threats", &Probe::threats, arg("white"), arg("threat"))
      .def("region", &Probe::region)
      .def("judge", &Probe::judged)
      .def("fours", &Probe::fours)
      .def("moves", &Probe::moves)
      .def("value", &Probe::value)
      .def("move_scores", &Probe::move_scores, arg("moves"))
      .def("cycle", &Probe::cycle, arg("moves"), arg("rounds"), arg("evaluate"));
}

}  // namespace pyengine::bindings
