#pragma once

#include "tosa/file/scaled_operators.h"
#include "tosa/file/tosa_file.h"

namespace tosim {

/// Operators as each version of TOSA stores them.

/// The kind of a file's operator. One that tosim lacks is Failure::bad_input.
OpKind stored_kind(const Fields& entry, TosaVersion version);

/// Fails with Failure::illegal unless the operator has as many operands as its version gives it,
/// without any scales.
void check_stored_counts(const Graph& graph, const Operator& op, const Fields& entry);

/// Gives `op`, which has the file's operands, those of a checked graph and its attributes, all
/// but the blocks. It may add constants to the graph, and settle an open dimension of an output.
void settle_operator(Graph& graph, Operator& op, const Fields& entry, const OperandScales& scales);

}  // namespace tosim
