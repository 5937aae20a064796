#include <exception>
#include <filesystem>
#include <new>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "model/base/files.h"
#include "model/base/source_files.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"
#include "model/isa/disassembly.h"
#include "model/isa/program_file.h"
#include "model/stats/statistics_json.h"
#include "model/tensor/array.h"
#include "tools/driver/check_run.h"
#include "tools/driver/compare_with_framework.h"
#include "tools/driver/config_choice.h"
#include "tools/driver/run.h"
#include "tools/driver/summary.h"
#include "tools/driver/version.h"
#include "tools/explore/results.h"
#include "tools/explore/sweep.h"
#include "tools/python/binding.h"
#include "tosa/graph/describe_graph.h"
#include "traces/perfetto_trace.h"
#include "traces/run_report.h"

namespace tosim {
namespace {

using python::Object;
using python::text;

using NamedShapes = std::vector<std::tuple<std::string, Shape>>;
using NamedArrays = std::vector<std::tuple<std::string, std::string, Shape, std::string>>;

struct Result {
  std::string model;
  SimulationResult simulation;
  std::string comparison;
  std::vector<std::string> source_files;
};

/// What to do with a run beyond its simulation.
struct RunChecks {
  bool check = false;
  bool compare = false;
  bool keep_going = false;
};

Object from_errors(const char* name) {
  return attribute(python::checked(PyImport_ImportModule("tosim._errors")), name);
}

void warn(const std::string& note) { call(from_errors("warn"), text(note)); }

void check_signals() { python::check(PyErr_CheckSignals()); }

Object scalings(const Model& model) {
  Object by_name = python::checked(PyDict_New());
  for (const std::vector<Tensor>& ends : {declared_inputs(model), declared_outputs(model)}) {
    for (const Tensor& end : ends) {
      const std::optional<Scaling> scaling = scaling_of(model, end.name);
      if (!scaling) continue;
      const Object numbers = python::tuple_of(scaling->scale, scaling->zero_point);
      python::check(PyDict_SetItem(by_name.get(), text(end.name).get(), numbers.get()));
    }
  }
  return by_name;
}

std::vector<Object> infos(const std::vector<Tensor>& tensors) {
  std::vector<Object> list;
  list.reserve(tensors.size());
  for (const Tensor& tensor : tensors)
    list.push_back(python::tuple_of(tensor.name, text(name_of(tensor.type)), tensor.shape));
  return list;
}

Model load(const std::string& source, const NamedShapes& shapes,
           const std::vector<std::string>& until, bool quantize,
           const std::string& calibration_path) {
  LoadOptions options{
      .until = until, .quantize = quantize, .calibration_path = calibration_path, .on_note = warn};
  for (const auto& [name, shape] : shapes) options.input_shapes.push_back({name, shape});
  return load_model(source, options);
}

/// `on_design` gets the design as the text of a designs.csv. Either callback may be None.
std::string run_sweep_with_callbacks(const Sweep& sweep, const std::string& folder, int64_t jobs,
                                     const Object& on_news, const Object& on_design) {
  SweepOptions options{
      .jobs = jobs, .on_note = warn, .on_progress = [](double /*done*/) { check_signals(); }};
  if (!on_news.is_none())
    options.on_news = [&](const std::string& line) { call(on_news, text(line)); };
  if (!on_design.is_none()) {
    options.on_design = [&](const Design& design) {
      call(on_design, text(designs_csv(sweep, std::span(&design, 1))));
    };
  }
  return run_sweep(sweep, folder, options).text;
}

CompileOptions compile_options(int64_t inferences, const std::string& mappings_path) {
  if (inferences < 1 || inferences > limits::kInferences)
    fail(Failure::bad_input, "inferences is {}, and must be from 1 to {}", inferences,
         limits::kInferences);
  return {inferences, mappings_path};
}

std::vector<Tensor> tensors_of(const Model& model, const NamedArrays& arrays) {
  const std::vector<Tensor> declared = declared_inputs(model);
  if (arrays.size() > declared.size())
    fail(Failure::bad_input, "{} inputs are given, but the model's are: {}", arrays.size(),
         list_tensors(declared));
  const std::vector<WantedInput> wanted = wanted_inputs(model);
  std::vector<Tensor> tensors;
  for (const auto& [name, dtype, shape, data] : arrays) {
    const size_t index = name.empty() ? tensors.size() : find_input(declared, name);
    const Array array{dtype, shape, false, Bytes(std::vector<uint8_t>(data.begin(), data.end()))};
    tensors.push_back(input_from_array(array, "the array", wanted[index], warn));
  }
  return tensors;
}

/// As absolute paths, since the script may change its folder before it saves anything.
std::vector<std::string> source_files(const Model& model, const ConfigChoice& config,
                                      const CompileOptions& compiling) {
  std::vector<std::string> paths = model.source_files;
  for (const std::string& path : {config.file(), compiling.mappings_path}) {
    if (!path.empty()) paths.push_back(std::filesystem::absolute(path));
  }
  return paths;
}

Result run(const Model& model, const ConfigChoice& config, const CompileOptions& compiling,
           const NamedArrays& arrays, std::optional<uint64_t> seed, bool timing_only,
           const RunChecks& checks, int64_t loop_limit, const std::optional<std::string>& wiring) {
  if ((checks.check || checks.compare) && timing_only)
    fail(Failure::bad_input, "{} needs values, which timing_only leaves out",
         checks.check ? "check" : "compare");
  if (checks.check) graph_of(model, "check");
  if (checks.compare) require_framework(model);
  RunOptions options{compiling,
                     {.tensors = tensors_of(model, arrays), .seed = seed.value_or(0)},
                     {.timing_only = timing_only,
                      .record_events = true,
                      .capture_tensors = checks.check || checks.compare,
                      .loop_limit = loop_limit,
                      .on_progress = [](const Progress& /*now*/) { check_signals(); }}};
  if (wiring) options.simulation.wiring = wiring_named(*wiring);
  if (!seed || checks.keep_going) options.inputs.on_note = warn;
  const Config resolved = resolve_config(config, model);
  std::optional<PastRequires> going_on;
  Run done = checks.keep_going ? run_past_requires(model, resolved, options, going_on)
                               : run_model(model, resolved, options);
  if (checks.check) check_run(*model.graph, done, loop_limit);
  const FrameworkComparison comparison =
      checks.compare ? compare_with_framework(model, done) : FrameworkComparison{.agrees = true};
  if (!comparison.agrees) fail(Failure::mismatch, "{}", comparison.text);
  done.result.captured.clear();
  return {.model = model.source,
          .simulation = std::move(done.result),
          .comparison = comparison.text,
          .source_files = source_files(model, config, compiling)};
}

std::vector<Object> outputs_of(const Result& result) {
  std::vector<Object> list;
  for (const Tensor& tensor : result.simulation.outputs) {
    const Array array = to_array(tensor);
    const Object data = python::checked(PyByteArray_FromStringAndSize(
        reinterpret_cast<const char*>(array.data.data()), std::ssize(array.data)));
    list.push_back(python::tuple_of(tensor.name, array.dtype, array.shape, data));
  }
  return list;
}

std::string source_of(const Model& model) { return model.source; }
bool is_compiled(const Model& model) { return model.program.has_value(); }
std::vector<Object> input_infos(const Model& model) { return infos(declared_inputs(model)); }
std::vector<Object> output_infos(const Model& model) { return infos(declared_outputs(model)); }

std::string description_of(const Model& model) {
  return model.graph ? describe_graph(*model.graph) : describe_program(*model.program);
}

void save(const Model& model, const std::string& path) {
  // A program that was loaded loses nothing by being saved over its file.
  if (model.graph || model.file.empty()) SourceFiles(model.source_files).require_spared(path);
  model.graph ? write_files(std::vector<FileContent>{{path, {saved_graph(model)}}})
              : write_program(*model.program, path);
}

std::string comparison_of(const Result& result) { return result.comparison; }

std::string statistics_of(const Result& result) {
  return statistics_to_json(result.simulation.statistics);
}

std::string summary_of(const Result& result) {
  return summarize_run(result.model, result.simulation.statistics);
}

Object report_of(const Result& result) {
  return python::bytes(
      run_report(result.model, result.simulation.statistics, result.simulation.events));
}

Object trace_of(const Result& result, const std::string& detail) {
  return python::bytes(perfetto_trace(result.simulation.statistics, result.simulation.events,
                                      trace_detail_named(detail)));
}

ConfigChoice config_choice(const std::string& source, const std::vector<std::string>& overrides) {
  return {source, overrides};
}

RunChecks run_checks(bool check, bool compare, bool keep_going) {
  return {.check = check, .compare = compare, .keep_going = keep_going};
}

Object version_text() { return text(version()); }

std::string config_json(const ConfigChoice& choice) {
  return config_to_json(in_cycles(resolve_config(choice)));
}

void write_bytes(const Result& result, const std::string& path, const std::string& content) {
  SourceFiles(result.source_files).require_spared(path);
  write_file(path, content);
}

Model compiled(const Model& model, const ConfigChoice& choice, const CompileOptions& options) {
  return {.source = model.source,
          .program = compile_whole(model, resolve_config(choice), options),
          .input_files = model.input_files,
          .source_files = source_files(model, choice, options)};
}

Sweep sweep_of_text(const std::string& content) { return parse_sweep(content, "the sweep", ""); }

void define_classes(const Object& module) {
  using python::method;
  static std::vector<PyMethodDef> of_model = {
      method<source_of>("source"),   method<is_compiled>("is_compiled"),
      method<input_infos>("inputs"), method<output_infos>("outputs"),
      method<scalings>("scalings"),  method<description_of>("describe"),
      method<save>("save"),          {},
  };
  static std::vector<PyMethodDef> of_result = {
      method<outputs_of>("outputs"),
      method<comparison_of>("comparison"),
      method<statistics_of>("statistics_json"),
      method<summary_of>("summary"),
      method<report_of>("report"),
      method<trace_of>("trace"),
      method<write_bytes>("write_file"),
      {},
  };
  python::define_class<Model>(module, "tosim._native.Model", of_model.data());
  python::define_class<Result>(module, "tosim._native.Result", of_result.data());
  python::define_class<Sweep>(module, "tosim._native.Sweep");
  python::define_class<ConfigChoice>(module, "tosim._native.ConfigChoice");
  python::define_class<CompileOptions>(module, "tosim._native.CompileOptions");
  python::define_class<RunChecks>(module, "tosim._native.RunChecks");
}

// Every call keeps the interpreter's lock, since a process can run only one simulation at a time.
Object make_module() {
  using python::function;
  static std::vector<PyMethodDef> functions = {
      function<config_choice>("config_choice"),
      function<compile_options>("compile_options"),
      function<run_checks>("run_checks"),
      function<version_text>("version"),
      function<preset_names>("preset_names"),
      function<config_json>("config_json"),
      function<load>("load"),
      function<compiled>("compile"),
      function<run>("run"),
      function<read_sweep>("read_sweep"),
      function<sweep_of_text>("parse_sweep"),
      function<run_sweep_with_callbacks>("run_sweep"),
      {},
  };
  static PyModuleDef definition{.m_base = PyModuleDef_HEAD_INIT,
                                .m_name = "tosim._native",
                                .m_size = -1,
                                .m_methods = functions.data()};
  Object module = python::checked(PyModule_Create(&definition));
  python::check(
      PyModule_AddIntConstant(module.get(), "DEFAULT_LOOP_LIMIT", limits::kDefaultLoopIterations));
  define_classes(module);
  return module;
}

void raise_error(const Error& error) {
  const Object exit_code = python::to_python(static_cast<int64_t>(error.failure()));
  const Object kind =
      python::checked(PyObject_GetItem(from_errors("BY_EXIT_CODE").get(), exit_code.get()));
  PyErr_SetObject(kind.get(), text(error.what()).get());
}

}  // namespace

void python::raise_current_exception() noexcept {
  // The outer handlers also serve what raise_error() throws.
  try {
    try {
      throw;
    } catch (const Error& error) {
      raise_error(error);
    }
  } catch (Raised& raised) {
    raised.raise_again();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  } catch (...) {
    PyErr_SetString(PyExc_RuntimeError, "an unknown C++ exception");
  }
}

}  // namespace tosim

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): Python's name for
// it.
PyMODINIT_FUNC PyInit__native() { return tosim::python::answer(tosim::make_module); }
