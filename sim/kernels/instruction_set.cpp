#include "sim/kernels/instruction_set.h"

namespace tosim {
namespace {

InstructionSet best_of_host() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("sse4.2")) return InstructionSet::baseline;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma"))
    return InstructionSet::sse4;
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512bw"))
    return InstructionSet::avx2;
  return __builtin_cpu_supports("avx512vnni") ? InstructionSet::avx512_vnni
                                              : InstructionSet::avx512;
#else
  return InstructionSet::baseline;
#endif
}

}  // namespace

InstructionSet& instruction_set() {
  static InstructionSet chosen = best_of_host();
  return chosen;
}

}  // namespace tosim
