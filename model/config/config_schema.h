#pragma once

#include <string>

/// The field table, for editors and for people.
namespace tosim {

/// A JSON Schema (draft 7) of config files.
std::string config_schema();

/// A Markdown table of every key: its default, its values, its class and its meaning.
std::string config_key_table();

}  // namespace tosim
