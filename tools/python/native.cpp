#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "model/base/files.h"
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
#include "tosa/graph/describe_graph.h"
#include "traces/perfetto_trace.h"
#include "traces/run_report.h"

namespace tosim {
namespace {

namespace py = pybind11;

using NamedShapes = std::vector<std::pair<std::string, Shape>>;
using NamedArrays = std::vector<std::tuple<std::string, std::string, Shape, std::string>>;

struct Result {
  std::string model;
  SimulationResult simulation;
  std::string comparison;
};

/// What to do with a run beyond its simulation.
struct RunChecks {
  bool check = false;
  bool compare = false;
  bool keep_going = false;
};

py::str text(std::string_view bytes) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

py::module_ errors() { return py::module_::import("tosim._errors"); }

void warn(const std::string& note) { errors().attr("warn")(text(note)); }

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

py::dict scalings(const Model& model) {
  py::dict by_name;
  for (const std::vector<Tensor>& ends : {declared_inputs(model), declared_outputs(model)}) {
    for (const Tensor& end : ends) {
      if (const std::optional<Scaling> scaling = scaling_of(model, end.name))
        by_name[text(end.name)] = py::make_tuple(scaling->scale, scaling->zero_point);
    }
  }
  return by_name;
}

py::list infos(const std::vector<Tensor>& tensors) {
  py::list list;
  for (const Tensor& tensor : tensors)
    list.append(py::make_tuple(text(tensor.name), name_of(tensor.type), tensor.shape));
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
py::str run_sweep_with_callbacks(const Sweep& sweep, const std::string& folder, int64_t jobs,
                                 const py::object& on_news, const py::object& on_design) {
  SweepOptions options{
      .jobs = jobs, .on_note = warn, .on_progress = [](double /*done*/) { check_signals(); }};
  if (!on_news.is_none()) options.on_news = [&](const std::string& line) { on_news(text(line)); };
  if (!on_design.is_none()) {
    options.on_design = [&](const Design& design) {
      on_design(text(designs_csv(sweep, std::span(&design, 1))));
    };
  }
  return text(run_sweep(sweep, folder, options).text);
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
  return {model.source, std::move(done.result), comparison.text};
}

py::list outputs_of(const Result& result) {
  py::list list;
  for (const Tensor& tensor : result.simulation.outputs) {
    const Array array = to_array(tensor);
    list.append(py::make_tuple(
        text(tensor.name), array.dtype, array.shape,
        py::bytearray(reinterpret_cast<const char*>(array.data.data()), array.data.size())));
  }
  return list;
}

void define_types(py::module_& module) {
  py::class_<ConfigChoice>(module, "ConfigChoice")
      .def(py::init<std::string, std::vector<std::string>>());
  py::class_<CompileOptions>(module, "CompileOptions").def(py::init(&compile_options));
  py::class_<RunChecks>(module, "RunChecks").def(py::init<bool, bool, bool>());
  const py::class_<Sweep> sweep(module, "Sweep");
  py::class_<Model>(module, "Model")
      .def("source", [](const Model& model) { return text(model.source); })
      .def("is_compiled", [](const Model& model) { return model.program.has_value(); })
      .def("inputs", [](const Model& model) { return infos(declared_inputs(model)); })
      .def("outputs", [](const Model& model) { return infos(declared_outputs(model)); })
      .def("scalings", &scalings)
      .def("describe",
           [](const Model& model) {
             return text(model.graph ? describe_graph(*model.graph)
                                     : describe_program(*model.program));
           })
      .def("save", [](const Model& model, const std::string& path) {
        model.graph ? write_files(std::vector<FileContent>{{path, {saved_graph(model)}}})
                    : write_program(*model.program, path);
      });
  py::class_<Result>(module, "Result")
      .def("outputs", &outputs_of)
      .def("comparison", [](const Result& result) { return text(result.comparison); })
      .def("statistics_json",
           [](const Result& result) { return statistics_to_json(result.simulation.statistics); })
      .def("summary",
           [](const Result& result) {
             return text(summarize_run(result.model, result.simulation.statistics));
           })
      .def("report",
           [](const Result& result) {
             return py::bytes(
                 run_report(result.model, result.simulation.statistics, result.simulation.events));
           })
      .def("trace", [](const Result& result, const std::string& detail) {
        return py::bytes(perfetto_trace(result.simulation.statistics, result.simulation.events,
                                        trace_detail_named(detail)));
      });
}

void define_functions(py::module_& module) {
  module.attr("DEFAULT_LOOP_LIMIT") = limits::kDefaultLoopIterations;
  module.def("version", &version);
  module.def("preset_names", &preset_names);
  module.def("config_json", [](const ConfigChoice& choice) {
    return config_to_json(in_cycles(resolve_config(choice)));
  });
  module.def("write_file", [](const std::string& path, const std::string& content) {
    write_file(path, content);
  });
  module.def("load", &load);
  module.def("compile",
             [](const Model& model, const ConfigChoice& choice, const CompileOptions& options) {
               return Model{.source = model.source,
                            .program = compile_whole(model, resolve_config(choice), options),
                            .input_files = model.input_files};
             });
  module.def("run", &run);
  module.def("read_sweep", &read_sweep);
  module.def("parse_sweep",
             [](const std::string& content) { return parse_sweep(content, "the sweep", ""); });
  module.def("run_sweep", &run_sweep_with_callbacks);
}

void translate(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(
        py::object(errors().attr("BY_EXIT_CODE")[py::int_(static_cast<int>(error.failure()))])
            .ptr(),
        text(error.what()).ptr());
  }
}

}  // namespace

}  // namespace tosim

// Every call keeps the interpreter's lock, since a process can run only one simulation at a time.
PYBIND11_MODULE(_native, module) {
  tosim::define_types(module);
  tosim::define_functions(module);
  pybind11::register_exception_translator(
      [](std::exception_ptr thrown) { tosim::translate(std::exchange(thrown, nullptr)); });
}
