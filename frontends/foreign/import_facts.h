#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/base/earlier_names.h"
#include "model/tensor/input_domain.h"
#include "model/tensor/scaling.h"

namespace tosim {

struct Framework;

/// What a framework's model says, and a TOSA graph cannot.
struct ImportFacts {
  const Framework* framework = nullptr;        ///< Null for any other model.
  std::string folder;                          ///< Of its conversion, in the user's cache.
  std::map<std::string, Scaling> scalings;     ///< Of inputs and outputs, by name.
  std::map<std::string, InputDomain> domains;  ///< Of inputs that are indices or masks.
  std::vector<std::string> weight_files;       ///< Those that the model keeps beside its own.
  EarlierNames earlier_names;
  std::vector<std::string> left_to_host;  ///< Operators at its end.
};

}  // namespace tosim
