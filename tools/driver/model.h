#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontends/foreign/import_facts.h"
#include "frontends/load_options.h"
#include "frontends/seeded_model.h"
#include "model/isa/program.h"
#include "tosa/cases/test_case.h"
#include "tosa/graph/graph.h"

namespace tosim {

/// Whatever the user gave as MODEL. It has either a graph or a program.
struct Model {
  std::string source;  ///< As the user wrote it.
  std::string file;    ///< The one that was read for it; empty for a built-in workload.
  std::optional<Graph> graph;
  std::optional<Program> program;
  std::vector<TensorFile> input_files;   ///< From a desc.json; the paths can be opened.
  std::vector<TensorFile> output_files;  ///< From a desc.json; the paths are as it gives them.
  std::optional<DecoderFacts> decoder;   ///< Of a language model's graph.
  std::optional<ShortenedGraph> shortened;
  ImportFacts imported;
  /// Every file that it was made from or that it names, as absolute paths.
  std::vector<std::string> source_files;
};

/// Loads a TOSA file, a program, a desc.json or a folder with one, a framework's model, a topology
/// CSV, a Hugging Face config.json or its folder, which ",KEY=VALUE" may follow, or a built-in
/// workload. The content of a file decides what it is, never its name.
Model load_model(const std::string& source, const LoadOptions& options = {});

/// The model that a desc.json names, with its input and output files.
Model load_case(const TestCase& test_case, const LoadOptions& options = {});

/// Every file that the case names, and its desc.json.
std::vector<std::string> files_of(const TestCase& test_case);

/// The model's graph. For a program this fails, and says that `purpose` needs the graph.
const Graph& graph_of(const Model& model, const std::string& purpose);

/// Fails if the graph has more seeded weights than may be made, which `purpose` would do.
void require_weights(const Model& model, const std::string& purpose);

/// The model's graph as a TOSA file.
Bytes saved_graph(const Model& model);

/// The names, types and shapes of the model's inputs or outputs, in order and without data.
std::vector<Tensor> declared_inputs(const Model& model);
std::vector<Tensor> declared_outputs(const Model& model);

/// What the integers of an input or an output stand for, if the model says.
std::optional<Scaling> scaling_of(const Model& model, const std::string& name);

/// For messages: "'image' (int8 [1, 32, 32, 3]), ...", cut short if there are many.
std::string list_tensors(std::span<const Tensor> tensors);

}  // namespace tosim
