#include "solver/case_prover.hpp"

#include "solver/library.hpp"
#include "solver/prover.hpp"

namespace pyengine {

struct CaseProver::Session {
  Session(const Job& job, const Settings& settings, std::size_t megabytes)
      : variant(job.board.variant()),
        origin(job.origin),
        table(megabytes / 8 + 1),
        prover(job.board, job.board.turn(), settings, table, megabytes << 20,
               [this] { return !*stop; }),
        translator(library, prover.strategies(), variant, origin) {
    table.make_room(UINT64_MAX);
  }

  Variant variant;
  Cell origin;
  const std::atomic<bool>* stop = nullptr;
  HashTable table;
  Prover prover;
  Library library;
  Translator translator;
};

CaseProver::CaseProver(Settings settings, std::size_t megabytes)
    : settings_(std::move(settings)), megabytes_(megabytes) {}

CaseProver::~CaseProver() = default;

CaseProver::Outcome CaseProver::prove(const Job& job, const std::atomic<bool>& stop) {
  if (session_ && (session_->variant != job.board.variant() || session_->origin != job.origin ||
                   session_->prover.winner() != job.board.turn() ||
                   session_->prover.strategies().bytes() > megabytes_ << 19)) {
    session_.reset();
  }
  if (!session_) session_ = std::make_unique<Session>(job, settings_, megabytes_);
  Session& session = *session_;
  session.stop = &stop;
  session.table.next_search();
  session.prover.go_to(job.board);

  Step hint = kNoStep;
  if (!job.hint.empty()) {
    const Certificate similar(job.hint, true);
    hint =
        session.translator.to_board(session.library.take(similar, {similar.claims()[0].step})[0]);
  }
  const std::uint64_t before = session.prover.nodes();
  const std::optional<Win> win = session.prover.prove(job.nodes, hint);
  Outcome outcome{.certificate = {}, .nodes = session.prover.nodes() - before};
  if (win) {
    outcome.certificate =
        session.library.write({{.board = job.board,
                                .winner = job.board.turn(),
                                .origin = job.origin,
                                .plies = win->plies,
                                .step = session.translator.to_library(win->step)}});
  }
  return outcome;
}

}  // namespace pyengine
