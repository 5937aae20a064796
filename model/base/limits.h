#pragma once

#include <cstdint>

/// The stated limits on input. Input past one fails with Failure::bad_input and names the limit.
namespace tosim::limits {

inline constexpr int kRank = 8;
inline constexpr int64_t kTensorBytes = int64_t{1} << 32;
inline constexpr int64_t kFileBytes = int64_t{1} << 32;
inline constexpr int64_t kTextFileBytes = int64_t{1} << 28;
inline constexpr int64_t kOperators = 1'000'000;
inline constexpr int kBlockNesting = 32;
inline constexpr int64_t kWindowElements = int64_t{1} << 26;  ///< Of a pool.
inline constexpr int64_t kTransposedStrides = 1 << 16;        ///< The product of the two.
inline constexpr int64_t kCommands = 20'000'000;
inline constexpr int64_t kInferences = 1'000'000;
inline constexpr int64_t kDramBytes = int64_t{1} << 39;  ///< Of a compiled program.
inline constexpr int64_t kDefaultLoopIterations = 100'000;
inline constexpr int64_t kSweepPoints = 1'000'000;
inline constexpr int64_t kWorkers = 1024;
/// Of seeded weights that have to be made. A timing-only run makes none.
inline constexpr int64_t kWorkloadConstantBytes = int64_t{1} << 31;
inline constexpr int64_t kTopologyLayers = 100'000;
inline constexpr int64_t kYamlBytes = int64_t{1} << 22;  ///< Also once aliases are expanded.
inline constexpr int64_t kYamlValues = 250'000;          ///< Likewise.
inline constexpr int kYamlNesting = 32;

}  // namespace tosim::limits
