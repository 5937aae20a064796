// A framework's model as a graph. Its conversion is kept in the user's cache, under a digest of the
// file, the options and the importers, so that only the first run needs Python.
#pragma once

#include <string>

#include "frontends/foreign/frameworks.h"
#include "frontends/foreign/import_facts.h"
#include "frontends/load_options.h"
#include "tosa/graph/graph.h"

namespace tosim {

struct ImportedModel {
  Graph graph;
  ImportFacts facts;
};

/// Failures are Failure::bad_input.
ImportedModel import_model(const Framework& framework, const std::string& path,
                           const LoadOptions& options);

/// What an importer has left in `folder`, of the model at `path`.
ImportedModel read_conversion(const std::string& folder, const std::string& path,
                              const Notify& on_note);

}  // namespace tosim
