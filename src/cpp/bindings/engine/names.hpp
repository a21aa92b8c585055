// Passes the search's enums to and from Python by their names.
#pragma once

#include "bindings/engine/enum_names.hpp"
#include "bindings/names.hpp"

PYENGINE_CAST_BY_NAME(Evaluation, kEvaluationNames);
PYENGINE_CAST_BY_NAME(StoppedBy, kStoppedByNames);
PYENGINE_CAST_BY_NAME(Verdict, kVerdictNames);
