#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/base/bytes.h"
#include "model/base/error.h"

/// The desc.json of Arm's tools: a graph, its input files and what is expected of it.
namespace tosim {

struct CaseInput {
  std::string name;
  std::string path;
};

struct CaseOutput {
  std::string name;
  std::string file;           ///< The name to write it under, as the desc.json gives it.
  std::string expected_path;  ///< Empty if the case has no expected values.
  /// The data set of the specification's appendix A that a dot product's operands are from.
  std::optional<int64_t> data_set;
};

/// Paths are ready to open. Where NAME.npy is missing and NAME.json stands in for it, as in the
/// conformance suite, they lead to that.
struct TestCase {
  std::string description_path;  ///< Empty for a case that is given by options alone.
  std::string folder;
  std::string graph_path;
  std::vector<CaseInput> inputs;
  std::vector<CaseOutput> outputs;
  std::optional<Failure> expected_failure;  ///< Unpredictable or illegal; none for a legal case.
};

/// Whether `content` claims to be a desc.json. It may still be damaged.
bool looks_like_case(const Bytes& content);

/// Reads the desc.json at `path`. Its files are sought in `folder`, or by default beside it.
TestCase read_case(const std::string& path, const std::string& folder = {});

}  // namespace tosim
