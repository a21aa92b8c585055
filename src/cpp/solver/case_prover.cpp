#include "solver/case_prover.hpp"

#include "proof/library.hpp"
#include "solver/prover.hpp"

namespace pyengine {

struct CaseProver::Memory {
  Memory(const Job& job, const Settings& settings, std::size_t megabytes)
      : variant(job.board.variant()),
        origin(job.origin),
        table(megabytes / 8 + 1),
        prover(job.board, job.board.turn(), settings, table, megabytes << 20,
               [this] { return !*stop; }),
        translator(steps, prover.strategies(), variant, origin) {
    table.make_room(UINT64_MAX);
  }

  Variant variant;
  Cell origin;
  const std::atomic<bool>* stop = nullptr;
  HashTable table;
  Prover prover;
  Library steps;
  Translator translator;
};

CaseProver::CaseProver(Settings settings, std::size_t megabytes)
    : settings_(std::move(settings)), megabytes_(megabytes) {}

CaseProver::~CaseProver() = default;

CaseProver::Outcome CaseProver::prove(const Job& job, const std::atomic<bool>& stop) {
  if (memory_ && (memory_->variant != job.board.variant() || memory_->origin != job.origin ||
                  memory_->prover.winner() != job.board.turn() ||
                  memory_->prover.strategies().bytes() > megabytes_ << 19)) {
    memory_.reset();
  }
  if (!memory_) memory_ = std::make_unique<Memory>(job, settings_, megabytes_);
  Memory& memory = *memory_;
  memory.stop = &stop;
  memory.table.next_search();
  memory.prover.go_to(job.board);

  Step hint = kNoStep;
  if (!job.hint.empty()) {
    const Certificate similar(job.hint, true);
    hint = memory.translator.to_board(memory.steps.take(similar, {similar.claims()[0].step})[0]);
  }
  const std::uint64_t before = memory.prover.nodes();
  const std::optional<Win> win = memory.prover.prove(job.nodes, hint);
  Outcome outcome{.certificate = {}, .nodes = memory.prover.nodes() - before};
  if (win) {
    outcome.certificate = memory.steps.write({{.board = job.board,
                                               .winner = job.board.turn(),
                                               .origin = job.origin,
                                               .plies = win->plies,
                                               .step = memory.translator.to_library(win->step)}});
  }
  return outcome;
}

}  // namespace pyengine
