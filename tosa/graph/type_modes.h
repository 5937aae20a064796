#pragma once

#include <optional>
#include <string>

#include "tosa/graph/graph.h"

/// The combinations of types that operators take.
///
/// The operator table writes modes, a space apart, as `INPUT[,WEIGHT][>OUTPUT][/ACCUMULATOR]`, and
/// then `@SINCE-UNTIL` if not every version has them. `a|b` gives a choice, and `mx` is any of the
/// six types that can be block-scaled. The output is like the input unless stated, and the
/// accumulator like the output.
namespace tosim {

struct OperandTypes {
  Type input = Type::int8;
  std::optional<Type> weight;
  Type output = Type::int8;
  Type accumulator = Type::int8;
};

/// An operator without modes takes any types.
bool takes_types(OpKind kind, TosaVersion version, const OperandTypes& types);
/// "int8 x int8 -> int32", "fp16 (sum in fp32)"
std::string to_text(const OperandTypes& types);
/// All that the operator takes in one version, in that form.
std::string describe_modes(OpKind kind, TosaVersion version);
/// A Markdown table of the operators, with their versions and types.
std::string describe_operators();

}  // namespace tosim
