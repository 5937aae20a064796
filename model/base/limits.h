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
inline constexpr int64_t kTopologyGroups = 1024;  ///< Of a convolution that is not depthwise.
inline constexpr int64_t kYamlBytes = int64_t{1} << 22;  ///< Also once aliases are expanded.
inline constexpr int64_t kYamlValues = 250'000;          ///< Likewise.
inline constexpr int kYamlNesting = 32;

// Workloads and language models, built in or from a config.json.
inline constexpr int64_t kWorkloadExtent = 1 << 20;  ///< Any size, such as the tokens or the width.
inline constexpr int64_t kWorkloadBatch = 4096;
inline constexpr int64_t kDecoderLayers = 1024;
inline constexpr int64_t kDecoderExperts = 4096;

// The frameworks' models. frontends/importers/tosa/limits.py repeats them.
inline constexpr int64_t kFrameworkOperators = 100'000;
inline constexpr int64_t kFrameworkWeightBytes = int64_t{1} << 32;  ///< In all files, unpacked.
inline constexpr int64_t kRecurrentSteps = 10'000;                  ///< Each is written out.

inline constexpr int64_t kPicturePixels = int64_t{1} << 27;

// Sweeps. Their points are limited above.
inline constexpr int64_t kSweepValues = 2'000'000;  ///< Of all the varied keys together.
inline constexpr int64_t kSearchSeconds = 100'000'000;
inline constexpr int64_t kSearchRoundPoints = 1024;

}  // namespace tosim::limits
