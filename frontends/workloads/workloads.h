#pragma once

#include <string>
#include <string_view>

#include "frontends/seeded_model.h"

/// Built-in workloads: TOSA graphs with seeded weights, made from a name and a few parameters.
namespace tosim {

/// Whether `model` has the form "builtin:NAME[,KEY=VALUE]..." rather than that of a path.
bool is_workload(std::string_view model);

/// The checked graph of a workload such as "builtin:gemm,m=64,k=64,n=64". It depends on the text
/// alone. An unknown name or parameter, or a value out of range, is Failure::bad_input.
SeededModel make_workload(std::string_view model);

/// Every workload with its purpose and its parameters' defaults, for people.
std::string describe_workloads();

}  // namespace tosim
