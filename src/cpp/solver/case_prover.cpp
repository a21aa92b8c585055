#include "solver/case_prover.hpp"

#include "proof/library.hpp"
#include "solver/prover.hpp"

namespace pyengine {

namespace {

Field field_of(const CaseProver::Job& job) {
  const Color winner = job.board.turn();
  if (job.fence.home == 0) return {job.board, winner, job.origin};
  const Variant& square = job.board.variant();
  Field plane(square.connect(), winner, square.width() / 2, job.fence, job.reply);
  plane.flip(plane.cell_at({}), winner);
  plane.flip(plane.cell_at(job.reply), !winner);
  return plane;
}

}  // namespace

struct CaseProver::Memory {
  Memory(const Field& field, const Settings& settings, std::size_t megabytes)
      : table(megabytes / 8 + 1),
        prover(field, field.winner(), settings, table, megabytes << 20, [this] { return !*stop; }) {
    table.make_room(UINT64_MAX);
  }

  const std::atomic<bool>* stop = nullptr;
  HashTable table;
  Prover prover;
};

CaseProver::CaseProver(Settings settings, std::size_t megabytes)
    : settings_(std::move(settings)), megabytes_(megabytes) {}

CaseProver::~CaseProver() = default;

CaseProver::Outcome CaseProver::prove(const Job& job, const std::atomic<bool>& stop) {
  const Field field = field_of(job);
  if (memory_ && (!memory_->prover.field().has_shape_of(field) ||
                  memory_->prover.strategies().bytes() > megabytes_ << 19)) {
    memory_.reset();
  }
  if (!memory_) memory_ = std::make_unique<Memory>(field, settings_, megabytes_);
  Memory& memory = *memory_;
  memory.stop = &stop;
  memory.table.next_search();
  memory.prover.go_to(field, field.winner());

  Library steps;
  Translator translator(steps, memory.prover.strategies(), field);
  Step hint = kNoStep;
  if (!job.hint.empty()) {
    const Certificate similar(job.hint, true);
    hint = translator.to_board(steps.take(similar, similar.claims()[0].step, std::identity{}));
  }
  const std::uint64_t before = memory.prover.nodes();
  const std::optional<Win> win = memory.prover.prove(job.nodes, hint);
  Outcome outcome{.certificate = {}, .nodes = memory.prover.nodes() - before};
  if (win) {
    outcome.certificate = steps.write({{.board = job.board,
                                        .winner = job.board.turn(),
                                        .origin = job.origin,
                                        .plies = win->plies,
                                        .step = translator.to_library(win->step)}});
  }
  return outcome;
}

}  // namespace pyengine
