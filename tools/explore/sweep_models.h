// The sweep's models, loaded, and how one of them is measured at a point. An outcome depends only
// on the model, its input files, the config and the build of tosim, and its key is a digest of
// those.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/driver/run.h"
#include "tools/explore/designs.h"
#include "tools/explore/roofline.h"

namespace tosim {

class SweepModels {
 public:
  /// Fails if a model cannot be loaded, or lacks a figure that the sweep asks of it.
  SweepModels(const Sweep& sweep, bool checks_values, const Notify& on_note);

  std::vector<ModelDemand> demands() const;
  std::vector<std::string> source_files() const;
  /// For each model.
  std::vector<std::string> keys_at(const Config& config) const;
  /// A refusal is an outcome too. `run` keeps the program for further configs with the same plan.
  Outcome measure(size_t model, const Config& config, std::optional<Run>& run) const;

 private:
  bool checks_values_;
  std::vector<Model> models_;
  std::vector<std::string> identities_;
  std::shared_ptr<KnownMappings> known_mappings_;  // Each worker fills its own copy.
};

}  // namespace tosim
