#include "tools/cli/shared_options.h"

#include <unistd.h>

#include <charconv>
#include <memory>

#include "model/base/error.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"
#include "tools/cli/console.h"
#include "tools/driver/outputs.h"

namespace tosim::cli {
namespace {

/// "[NAME=]1x96x96x3", also with commas and brackets, as tosim and NumPy print shapes.
InputShape parse_input_shape(const std::string& word) {
  constexpr const char* kSeparators = "xX, []()";
  const size_t equals = word.rfind('=');
  InputShape input{equals == std::string::npos ? "" : word.substr(0, equals)};
  for (size_t at = word.find_first_not_of(kSeparators, equals + 1); at != std::string::npos;) {
    int64_t extent = 0;
    const auto [end, error] = std::from_chars(word.data() + at, word.data() + word.size(), extent);
    if (error != std::errc() || extent < 1) {
      fail(Failure::bad_input, "--input-shape takes positive extents such as 1x96x96x3, not {}",
           quote(word));
    }
    input.shape.push_back(extent);
    at = word.find_first_not_of(kSeparators, end - word.data());
  }
  return input;
}

/// Names and paths may both hold '=', so the word is split where that leaves a file that exists.
TensorFile parse_tensor_file(const std::string& word) {
  const auto split = [&](size_t at) { return TensorFile{word.substr(0, at), word.substr(at + 1)}; };
  const size_t first = word.find('=');
  if (first == std::string::npos || access(word.c_str(), F_OK) == 0) return {"", word};
  for (size_t at = first; at != std::string::npos; at = word.find('=', at + 1)) {
    if (access(word.c_str() + at + 1, F_OK) == 0) return split(at);
  }
  return split(first);
}

}  // namespace

void add_config_options(Subcommand& command, ConfigChoice& choice) {
  command.options.insert(
      command.options.end(),
      {{"-c,--config", "CONFIG", "A YAML file or a preset; `tosim config --presets` lists them",
        &choice.source},
       {"--set", "KEY=VALUE", "Change one key of the config; may repeat", &choice.overrides},
       {.names = "-O",
        .value_name = "LEVEL",
        .help = "-O0 turns the compiler's optimisations off",
        .target = &choice.optimization_level,
        .maximum = 1}});
}

void ModelArguments::add_to(Subcommand& command) {
  command.options.insert(
      command.options.end(),
      {{.names = "MODEL",
        .help =
            "A TOSA file, a desc.json or its folder, a .tflite, .onnx or .pt2 file, a Hugging Face "
            "config.json, a topology CSV, a compiled program, or builtin:NAME",
        .target = &source,
        .required = true},
       {"--input-shape", "[NAME=]SHAPE", "The shape of an input that the model leaves open",
        &input_shapes},
       {"--until", "TENSOR", "Cut the model there, and make that an output; may repeat", &until},
       {"--quantize", "", "Make int8 of a float model of ONNX or PyTorch", &quantize},
       {"--calibration", "FILE", "Samples of the inputs for that, as .npy or .npz",
        &calibration_path},
       {"--tokens", "N", "Of a language model, taken at once: 1 is decoding, more is prefill",
        &tokens},
       {"--context", "N", "Its tokens that are cached already", &context},
       {"--batch", "N", "Its sequences", &batch},
       {"--weights", "TYPE", "Its weights: int8, int4, fp8, mxfp4 or bf16", &weights}});
}

Model ModelArguments::load(std::vector<TensorFile> input_files) const {
  LoadOptions options{.input_files = std::move(input_files),
                      .until = until,
                      .quantize = quantize || !calibration_path.empty(),
                      .calibration_path = calibration_path,
                      .on_note = print_note};
  for (const std::string& word : input_shapes) {
    options.input_shapes.push_back(parse_input_shape(word));
  }
  for (const auto& [key, value] : {std::pair("tokens", tokens), std::pair("context", context),
                                   std::pair("batch", batch), std::pair("weights", weights)}) {
    if (!value.empty()) options.decoder_arguments += fmt::format(",{}={}", key, value);
  }
  return load_model(source, options);
}

void CompileArguments::add_to(Subcommand& command) {
  command.options.insert(
      command.options.end(),
      {{.names = "--inferences",
        .value_name = "N",
        .help = "Run N inferences back to back, for the sustained rate",
        .target = &inferences,
        .minimum = 1,
        .maximum = limits::kInferences},
       {"--mappings", "FILE", "A YAML file that pins layers' mappings", &mappings_path},
       {"--dump-passes", "DIR", "Write the compiler's state after each pass", &dump_folder}});
}

CompileOptions CompileArguments::options(SourceFiles& sources) const {
  sources.add(mappings_path);
  CompileOptions result{.inferences = inferences, .mappings_path = mappings_path};
  if (!dump_folder.empty()) {
    result.on_pass = [folder = dump_folder, sources, count = std::make_shared<int>()](
                         std::string_view pass, const std::string& text) {
      const std::string path = fmt::format("{}/{:02}-{}.txt", folder, ++*count, fold_name(pass));
      write_outputs(std::vector{text_file(path, text)}, sources);
    };
  }
  return result;
}

SourceFiles sources_of(const Model& model, const ConfigChoice& config) {
  SourceFiles sources(model.source_files);
  sources.add(config.file());
  return sources;
}

std::vector<TensorFile> parse_tensor_files(const std::vector<std::string>& words) {
  std::vector<TensorFile> files;
  for (const std::string& word : words) {
    files.push_back(parse_tensor_file(word));
    if (files.back().path.empty()) {
      fail(Failure::bad_input, "-i takes FILE or NAME=FILE, not {}", quote(word));
    }
  }
  return files;
}

}  // namespace tosim::cli
