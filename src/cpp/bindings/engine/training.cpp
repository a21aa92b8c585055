// The trainer's view of samples and batches, as NumPy arrays.
#include <pybind11/numpy.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "bindings/bindings.hpp"
#include "eval/network_lines.hpp"
#include "training/network_batch.hpp"
#include "training/walks.hpp"

namespace pyengine::bindings {
namespace {

template <typename Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;
using Floats = Array<float>;
using Channels = NetworkBatch::Channels;
using Factors = NetworkBatch::Factors;
using Share = NetworkBatch::Share;
using Pools = NetworkBatch::Pools;
using Table = PatternBatch::Table;

// An array's numbers as `count` items.
template <typename Item, typename Number>
std::span<const Item> items(const Array<Number>& array, std::size_t count) {
  if (static_cast<std::size_t>(array.nbytes()) != count * sizeof(Item)) {
    throw std::invalid_argument("an array has the wrong size");
  }
  return {reinterpret_cast<const Item*>(array.data()), count};
}

// A flat array of zeros, and its floats as `count` items.
template <typename Item>
struct Zeros {
  explicit Zeros(std::size_t count)
      : array(static_cast<py::ssize_t>(count * sizeof(Item) / sizeof(float))),
        span(reinterpret_cast<Item*>(array.mutable_data()), count) {
    std::fill(span.begin(), span.end(), Item{});
  }
  Floats array;
  std::span<Item> span;
};

template <typename Number>
Array<Number> column(const Batch& batch, Number Sample::* field) {
  Array<Number> values(static_cast<py::ssize_t>(batch.samples().size()));
  Number* out = values.mutable_data();
  for (const Sample& sample : batch.samples()) *out++ = sample.*field;
  return values;
}

Cell cell_or_none(const Variant& variant, int index) {
  return index >= 0 && index < variant.area() ? variant.cell_at(index) : kNoCell;
}

Board board_after(Board board, const std::vector<int>& moves) {
  for (const int index : moves) {
    const int width = board.variant().width();
    if (board.push(index % width, index / width) != Refusal::kNone) {
      throw std::invalid_argument("a game to learn from has an illegal move");
    }
  }
  if (board.state() != State::kPlaying) throw std::invalid_argument("a game to learn from is over");
  return board;
}

void add_game(Samples& samples, const Board& empty, const std::vector<int>& opening,
              const std::vector<int>& played, const std::vector<int>& best,
              const std::vector<float>& targets, float draw) {
  const auto cell = [&](int index) { return cell_or_none(empty.variant(), index); };
  std::vector<Lesson> lessons;
  lessons.reserve(played.size());
  for (std::size_t i = 0; i < played.size(); ++i) {
    lessons.push_back({cell(played[i]), cell(best.at(i)), targets.at(i), draw});
  }
  samples.add_game(board_after(empty, opening), lessons);
}

py::tuple walk_from(Walker& walker, const Board& empty, const std::vector<int>& opening,
                    std::uint64_t seed) {
  Walk walk = walker.walk(board_after(empty, opening), seed);
  for (auto* cells : {&walk.played, &walk.best}) {
    for (Cell& cell : *cells) cell = empty.variant().index(cell);
  }
  return py::make_tuple(walk.played, walk.best, walk.scores);
}

std::span<const std::int64_t> chosen(const Samples& samples, const Array<std::int64_t>& indices,
                                     bool for_network) {
  if (samples.for_network() != for_network) throw std::invalid_argument("the wrong samples");
  return {indices.data(), static_cast<std::size_t>(indices.size())};
}

// A batch's moves(), whose weights are `count` items: the loss, and then its two gradients.
template <typename Item, typename AnyBatch>
py::tuple move_loss(AnyBatch& batch, const Floats& weights, std::size_t count, const Floats& near) {
  const Zeros<Item> gradient(count);
  const Zeros<NearFloats> by_near(kMoveContexts);
  const MoveLoss loss =
      batch.moves(items<Item>(weights, count), items<NearFloats>(near, kMoveContexts),
                  gradient.span, by_near.span);
  return py::make_tuple(loss.sum, loss.hits, loss.count, gradient.array, by_near.array);
}

void bind_pattern_batch(py::module_& module) {
  const auto make = [](const Samples& samples, const Array<std::int64_t>& indices) {
    return PatternBatch(samples, chosen(samples, indices, false));
  };
  py::class_<PatternBatch, Batch>(module, "PatternBatch", py::module_local())
      .def(py::init(make), py::keep_alive<1, 2>())
      .def("values",
           [](const PatternBatch& batch, const Floats& table) {
             const Zeros<float> sums(batch.samples().size());
             batch.values(items<Table>(table, 1)[0], sums.span);
             return sums.array;
           })
      .def("values_gradient",
           [](const PatternBatch& batch, const Floats& by_sum) {
             const Zeros<Table> gradient(1);
             batch.values_gradient(items<float>(by_sum, batch.samples().size()), gradient.span[0]);
             return gradient.array;
           })
      .def("moves", [](const PatternBatch& batch, const Floats& tables, const Floats& near) {
        return move_loss<Table>(batch, tables, kMoveContexts, near);
      });
}

py::tuple network_sums(NetworkBatch& batch, const Array<std::int8_t>& rows) {
  const Zeros<Channels> boards(batch.samples().size());
  const Zeros<Channels> blocks(batch.block_count());
  batch.sums(items<ShapeWeights::StoredRows>(rows, 1)[0], boards.span, blocks.span);
  return py::make_tuple(boards.array, blocks.array);
}

Floats link_pools(NetworkBatch& batch, const Array<std::int8_t>& stored) {
  const Zeros<SampleLinks::Pools> pools(batch.samples().size());
  batch.links(items<ShapeWeights::StoredLinks>(stored, 1)[0], pools.span);
  return pools.array;
}

py::tuple links_gradient(const NetworkBatch& batch, const Floats& by_pool, const Floats& weights) {
  const std::size_t count = batch.samples().size();
  const Zeros<LinkGradient> by_shape(kShapes);
  const Zeros<LinkFloats> by_threshold(1);
  batch.links_gradient(items<SampleLinks::Pools>(by_pool, count), items<Factors>(weights, count),
                       by_shape.span, by_threshold.span[0]);
  return py::make_tuple(by_shape.array, by_threshold.array);
}

Floats window_pools(const NetworkBatch& batch, const Floats& shares, const Floats& thresholds) {
  const Zeros<Pools> pools(batch.samples().size());
  batch.windows(items<Share>(shares, batch.block_count()), items<Share>(thresholds, 1)[0],
                pools.span);
  return pools.array;
}

py::tuple windows_gradient(const NetworkBatch& batch, const Floats& shares,
                           const Floats& thresholds, const Floats& pools, const Floats& by_pool) {
  const std::size_t count = batch.samples().size();
  const Zeros<Share> by_share(batch.block_count());
  const Zeros<Share> by_threshold(1);
  batch.windows_gradient(items<Share>(shares, batch.block_count()), items<Share>(thresholds, 1)[0],
                         items<Pools>(pools, count), items<Pools>(by_pool, count), by_share.span,
                         by_threshold.span[0]);
  return py::make_tuple(by_share.array, by_threshold.array);
}

void bind_network_batch(py::module_& module) {
  const auto make = [](const Samples& samples, const Array<std::int64_t>& indices,
                       std::uint64_t jitter) {
    return NetworkBatch(samples, chosen(samples, indices, true), jitter);
  };
  py::class_<NetworkBatch, Batch>(module, "NetworkBatch", py::module_local())
      .def(py::init(make), py::keep_alive<1, 2>())
      .def("sums", &network_sums)
      .def("links", &link_pools)
      .def("links_gradient", &links_gradient)
      .def("windows", &window_pools)
      .def("windows_gradient", &windows_gradient)
      .def("moves",
           [](NetworkBatch& batch, const Floats& weights, const Floats& near) {
             return move_loss<Factors>(batch, weights, batch.samples().size(), near);
           })
      .def("rows_gradient", [](const NetworkBatch& batch, const Floats& by_board,
                               const Floats& by_block, const Floats& weights) {
        const std::size_t count = batch.samples().size();
        const Zeros<Channels> gradient(kRows);
        batch.rows_gradient(items<Channels>(by_board, count),
                            items<Channels>(by_block, batch.block_count()),
                            items<Factors>(weights, count), gradient.span);
        return gradient.array;
      });
}

// For each shape: its cells, the shape with the colours exchanged, and both colours'
// patterns.
py::tuple describe_rows() {
  const NetworkLines& lines = NetworkLines::shared();
  const PatternTable& table = PatternTable::of(Variant(kMaxSide, kMaxSide, 5, Rule::kFreestyle));
  const std::vector<int> patterns(table.patterns_by_index(), table.patterns_by_index() + kShapes);
  return py::make_tuple(lines.cells, lines.swapped, patterns);
}

}  // namespace

void bind_training(py::module_& module) {
  module.def("network_rows", &describe_rows);
  module.def("pattern_codes", &patterns_of_codes);
  py::class_<Samples>(module, "Samples", py::module_local())
      .def(py::init<bool>(), py::arg("for_network"))
      .def("add_game", &add_game)
      .def("__len__", &Samples::size);
  py::class_<Walker>(module, "Walker", py::module_local())
      .def(py::init<const Settings&, int>(), py::arg("settings"), py::arg("nodes"))
      .def("walk", &walk_from);
  py::class_<Batch>(module, "Batch", py::module_local())
      .def("rooms", [](const Batch& batch) { return column(batch, &Sample::room); })
      .def("draws", [](const Batch& batch) { return column(batch, &Sample::draw); })
      .def("targets", [](const Batch& batch) { return column(batch, &Sample::target); })
      .def("movers", [](const Batch& batch) { return column(batch, &Sample::mover); })
      .def("value_contexts",
           [](const Batch& batch) { return column(batch, &Sample::value_context); })
      .def("move_contexts",
           [](const Batch& batch) { return column(batch, &Sample::move_context); });
  bind_pattern_batch(module);
  bind_network_batch(module);
}

}  // namespace pyengine::bindings
