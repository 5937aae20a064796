#pragma once

#include <string>
#include <vector>

#include "compiler/compile.h"
#include "model/base/source_files.h"
#include "tools/cli/subcommand.h"
#include "tools/driver/config_choice.h"
#include "tools/driver/model.h"

/// Options that several commands have, so that they read the same everywhere.
namespace tosim::cli {

/// -c, --set and -O0.
void add_config_options(Subcommand& command, ConfigChoice& choice);

/// MODEL, and the options that say how it is read.
struct ModelArguments {
  std::string source;
  std::vector<std::string> input_shapes;
  std::vector<std::string> until;
  bool quantize = false;
  std::string calibration_path;
  std::string tokens;
  std::string context;
  std::string batch;
  std::string weights;

  void add_to(Subcommand& command);
  /// `input_files` settle the shapes that the model leaves open and --input-shape does not give.
  Model load(std::vector<TensorFile> input_files = {}) const;
};

/// --inferences, --mappings and --dump-passes.
struct CompileArguments {
  int64_t inferences = 1;
  std::string mappings_path;
  std::string dump_folder;

  void add_to(Subcommand& command);
  /// `sources` gains the file of mappings, and is then spared by the dumps.
  CompileOptions options(SourceFiles& sources) const;
  bool operator==(const CompileArguments&) const = default;
};

/// The files that a model and a config are read from.
SourceFiles sources_of(const Model& model, const ConfigChoice& config);

/// The words of -i: "FILE" or "NAME=FILE".
std::vector<TensorFile> parse_tensor_files(const std::vector<std::string>& words);

}  // namespace tosim::cli
