// The proof checker. It includes nothing from the engine, and is all that a reader has to trust.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "certificate.hpp"

namespace verify {

// A piece of work: one of a claim's cases, or the whole of a claim that has none.
struct Part {
  int claim = 0;
  int index = kNone;  // into the claim's cases
};

struct Finding {
  int plies = 0;  // no game from the claim's position through this part is longer
  std::uint64_t positions = 0;
};

// Every claim holds if check() accepts each of these. Throws Refusal if a claim's position is not
// one of a running game, or its cases miss a reply.
[[nodiscard]] std::vector<Part> parts_of(const Certificate& certificate);

// Throws Refusal, with a line of play that the certificate does not win; or if `stop` is set.
[[nodiscard]] Finding check(const Certificate& certificate, Part part,
                            const std::atomic<bool>& stop);

}  // namespace verify
