// The names of the search's enums. Only the bindings in this folder include the search, so that an
// edit of it does not recompile the others.
#pragma once

#include "bindings/enum_names.hpp"
#include "search/limits.hpp"
#include "search/settings.hpp"
#include "solver/solve_task.hpp"

namespace pyengine::bindings {

inline constexpr auto kEvaluationNames = std::to_array<Name<Evaluation>>({
    {Evaluation::kAuto, "auto"},
    {Evaluation::kNetwork, "network"},
    {Evaluation::kPatterns, "patterns"},
});

inline constexpr auto kStoppedByNames = std::to_array<Name<StoppedBy>>({
    {StoppedBy::kRunning, nullptr},
    {StoppedBy::kDepth, "depth"},
    {StoppedBy::kTime, "time"},
    {StoppedBy::kNodes, "nodes"},
    {StoppedBy::kStop, "stop"},
    {StoppedBy::kMate, "mate"},
    {StoppedBy::kForced, "forced"},
    {StoppedBy::kExhausted, "exhausted"},
    {StoppedBy::kMemory, "memory"},
});

inline constexpr auto kVerdictNames = std::to_array<Name<Verdict>>({
    {Verdict::kWin, "win"},
    {Verdict::kLoss, "loss"},
    {Verdict::kDraw, "draw"},
    {Verdict::kUnknown, "unknown"},
});

}  // namespace pyengine::bindings
