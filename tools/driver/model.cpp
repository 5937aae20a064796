#include "tools/driver/model.h"

#include <algorithm>
#include <filesystem>

#include "frontends/decoder/hugging_face.h"
#include "frontends/foreign/import_model.h"
#include "frontends/topology/topology.h"
#include "frontends/workloads/workloads.h"
#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"
#include "model/isa/program_file.h"
#include "model/tensor/tensor_file.h"
#include "tools/driver/cut_graph.h"
#include "tools/driver/mistaken_files.h"
#include "tosa/file/read_graph.h"
#include "tosa/file/write_graph.h"

namespace tosim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kListedTensors = 8;

[[noreturn]] void refuse(const Bytes& content, const std::string& path) {
  if (const std::optional<std::string_view> description = describe_mistaken_file(content))
    fail(Failure::bad_input, "{} is {}", path, *description);
  // Text in another encoding gets a message of its own from this.
  const bool is_blank = content.size() < 4096 && trim(text_of(content, path)).empty();
  fail(Failure::bad_input,
       "{} {}; a model is a TOSA flatbuffer or its text form, a desc.json, a .tflite or .onnx "
       "file, a file of torch.export.save, a "
       "Hugging Face config.json, a topology CSV or a compiled program",
       path, is_blank ? "is empty" : "is not in a format that tosim reads");
}

void add_source_files(Model& model, const std::vector<std::string>& paths) {
  std::error_code ignored;
  for (const std::string& path : paths) {
    if (!path.empty()) model.source_files.push_back(fs::absolute(path, ignored));
  }
}

/// Formats with a signature come first, as the tests for text are looser.
Model read_model(const Bytes& content, const std::string& path, const LoadOptions& options) {
  Model model{.source = path, .file = path};
  if (is_program_file(content)) {
    model.program = read_program(content, path);
  } else if (const Framework* framework = framework_of(content)) {
    ImportedModel imported = import_model(*framework, path, options);
    model.graph = std::move(imported.graph);
    model.imported = std::move(imported.facts);
  } else if (looks_like_graph(content)) {
    model.graph = read_graph(content, path);
  } else if (is_topology(content)) {
    model.graph = read_topology(content, path, options.on_note);
  } else {
    refuse(content, path);
  }
  add_source_files(model, {path, options.calibration_path});
  add_source_files(model, model.imported.weight_files);
  return model;
}

std::string description_in(const std::string& folder) {
  for (const char* name : {"desc.json", "config.json"}) {
    const fs::path path = fs::path(folder) / name;
    std::error_code ignored;
    if (fs::exists(path, ignored)) return path;
  }
  fail(Failure::bad_input,
       "{} is a folder without a desc.json or a config.json; name the model's file instead",
       folder);
}

Model model_of(SeededModel seeded, const std::string& file = "") {
  Model model{.file = file,
              .graph = std::move(seeded.graph),
              .decoder = seeded.decoder,
              .shortened = std::move(seeded.shortened)};
  add_source_files(model, {file});
  return model;
}

/// Where the path ends and any arguments start. A path may have commas itself.
size_t end_of_path(const std::string& source) {
  std::error_code ignored;
  for (size_t end = source.size(); end != std::string::npos && end > 0;
       end = source.rfind(',', end - 1)) {
    if (fs::exists(source.substr(0, end), ignored)) return end;
  }
  return source.size();
}

Model load_source(const std::string& source, const LoadOptions& options) {
  if (is_workload(source)) return model_of(make_workload(source + options.decoder_arguments));
  std::string path = source.substr(0, end_of_path(source));
  const std::string arguments = source.substr(path.size()) + options.decoder_arguments;
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  if (is_folder) path = description_in(path);
  const Bytes content = read_file(path);
  if (arguments.empty() && framework_of(content) != nullptr)
    return read_model(content, path, options);
  const bool is_case = looks_like_case(content) || (is_folder && path.ends_with("desc.json"));
  if (!is_case && !looks_like_graph(content) && looks_like_hugging_face_config(content))
    return model_of(read_hugging_face_config(content, path, arguments, options.on_note), path);
  if (!arguments.empty())
    fail(Failure::bad_input, "{} is no Hugging Face config.json, so it cannot take {}", path,
         quote(arguments.substr(1)));
  return is_case ? load_case(read_case(path), options) : read_model(content, path, options);
}

/// What was known of the whole model does not hold for a part of it.
void cut_model(Model& model, const std::vector<std::string>& names) {
  model.graph = cut_graph(graph_of(model, "--until"), names);
  model.output_files.clear();
  model.decoder.reset();
  model.shortened.reset();
}

/// A shape that was asked for and could not be had must not pass unnoticed.
void require_shapes(const Model& model, std::span<const InputShape> shapes) {
  const std::vector<Tensor> inputs = declared_inputs(model);
  for (const InputShape& wanted : shapes) {
    const auto has_it = [&](const Tensor& input) {
      return input.shape == wanted.shape && (wanted.name.empty() || wanted.name == input.name);
    };
    if (std::none_of(inputs.begin(), inputs.end(), has_it)) {
      fail(Failure::bad_input, "no input{} of {} can take the shape {}; its inputs are: {}",
           wanted.name.empty() ? "" : " " + quote(wanted.name), model.source, to_text(wanted.shape),
           list_tensors(inputs));
    }
  }
}

std::vector<Tensor> declared(const Graph& graph, const std::vector<TensorId>& ids) {
  std::vector<Tensor> tensors;
  for (const TensorId id : ids) {
    const Tensor& tensor = graph.tensors[id];
    tensors.push_back({tensor.name, tensor.type, tensor.shape});
  }
  return tensors;
}

std::vector<Tensor> declared(const std::vector<ProgramTensor>& placed) {
  std::vector<Tensor> tensors;
  for (const ProgramTensor& entry : placed) tensors.push_back(entry.tensor);
  return tensors;
}

}  // namespace

Model load_model(const std::string& source, const LoadOptions& options) {
  Model model = load_source(source, options);
  model.source = source + options.decoder_arguments;
  require_shapes(model, options.input_shapes);
  if (model.imported.framework != nullptr) return model;
  if (options.quantize)
    fail(Failure::bad_input, "{} cannot be quantised; that needs a model of ONNX or PyTorch",
         source);
  if (!options.until.empty()) cut_model(model, options.until);
  return model;
}

Model load_case(const TestCase& test_case, const LoadOptions& options) {
  std::vector<TensorFile> input_files;
  for (const CaseInput& input : test_case.inputs) input_files.push_back({input.name, input.path});
  LoadOptions with_files = options;
  if (with_files.input_files.empty()) with_files.input_files = input_files;

  Model model = read_model(read_file(test_case.graph_path), test_case.graph_path, with_files);
  model.input_files = std::move(input_files);
  for (const CaseOutput& output : test_case.outputs) {
    model.output_files.push_back({output.name, output.file});
  }
  add_source_files(model, files_of(test_case));
  return model;
}

std::vector<std::string> files_of(const TestCase& test_case) {
  std::vector<std::string> paths = {test_case.description_path, test_case.graph_path};
  const auto add_tensor = [&](const std::string& path) {
    if (!path.empty()) paths.insert(paths.end(), {path, scales_path(path)});
  };
  for (const CaseInput& input : test_case.inputs) add_tensor(input.path);
  for (const CaseOutput& output : test_case.outputs) add_tensor(output.expected_path);
  return paths;
}

const Graph& graph_of(const Model& model, const std::string& purpose) {
  if (!model.graph) {
    fail(Failure::bad_input, "{} is a compiled program, and {} needs the graph that it came from",
         model.source, purpose);
  }
  return *model.graph;
}

void require_weights(const Model& model, const std::string& purpose) {
  if (!model.graph) return;
  int64_t bytes = 0;
  for (const Tensor& tensor : model.graph->tensors) {
    if (tensor.data.is_deferred()) bytes += tensor.data.size();
  }
  if (bytes <= limits::kWorkloadConstantBytes) return;
  fail(
      Failure::bad_input,
      "{} has {} bytes of weights, and the limit for {} is {}; a run with --timing-only needs none",
      quote(model.source), bytes, purpose, limits::kWorkloadConstantBytes);
}

Bytes saved_graph(const Model& model) {
  require_weights(model, "a saved graph");
  Graph graph = graph_of(model, "saving");
  // Only a RESCALE reads or makes an imported uint8, and that says itself that it is unsigned.
  for (Tensor& tensor : graph.tensors) {
    if (model.imported.framework != nullptr && tensor.type == Type::uint8) tensor.type = Type::int8;
  }
  return write_graph(graph);
}

std::vector<Tensor> declared_inputs(const Model& model) {
  return model.graph ? declared(*model.graph, model.graph->main().inputs)
                     : declared(model.program->inputs);
}

std::vector<Tensor> declared_outputs(const Model& model) {
  return model.graph ? declared(*model.graph, model.graph->main().outputs)
                     : declared(model.program->outputs);
}

std::optional<Scaling> scaling_of(const Model& model, const std::string& name) {
  if (model.program) {
    for (const auto* ends : {&model.program->inputs, &model.program->outputs}) {
      for (const ProgramTensor& end : *ends) {
        if (end.tensor.name == name) return end.scaling;
      }
    }
  }
  const auto found = model.imported.scalings.find(name);
  return found == model.imported.scalings.end() ? std::nullopt : std::optional(found->second);
}

std::string list_tensors(std::span<const Tensor> tensors) {
  std::string text;
  for (const Tensor& tensor : tensors.first(std::min(tensors.size(), kListedTensors))) {
    text += fmt::format("{}{} ({} {})", text.empty() ? "" : ", ", quote(tensor.name),
                        name_of(tensor.type), to_text(tensor.shape));
  }
  if (tensors.size() > kListedTensors) {
    text += fmt::format(" and {} more", tensors.size() - kListedTensors);
  }
  return text.empty() ? "none" : text;
}

}  // namespace tosim
