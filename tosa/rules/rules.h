#pragma once

#include "tosa/rules/subject.h"

namespace tosim {

/// The specification's ERROR_IFs. Each throws Failure::illegal.

/// Everything that the operator table and the operator's family ask of it.
void check_operator(const Graph& graph, const Operator& op);

/// The families' rules, for an operator whose operand counts and type mode are right.
void check_dot_product(const Subject& subject);
void check_pool(const Subject& subject);
void check_resize(const Subject& subject);
void check_fourier(const Subject& subject);
void check_reduction(const Subject& subject);
void check_elementwise(const Subject& subject);
void check_block_cast(const Subject& subject);
void check_layout(const Subject& subject);
void check_indexed(const Subject& subject);
void check_control(const Subject& subject);

}  // namespace tosim
