#include "tools/cli/junit.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tosim::cli {
namespace {

std::string attribute(const std::string& text) {
  // The round trip replaces bytes that are not UTF-8.
  std::string valid = nlohmann::json::parse(
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  // XML 1.0 allows these two in no form (section 2.2).
  for (const std::string_view excluded : {"\uFFFE", "\uFFFF"}) {
    for (size_t at = valid.find(excluded); at != std::string::npos; at = valid.find(excluded, at))
      valid.replace(at, excluded.size(), "\uFFFD");
  }
  std::string escaped;
  for (const char c : valid) {
    const bool is_markup = c == '<' || c == '>' || c == '&' || c == '"';
    escaped += is_markup ? fmt::format("&#{};", int{c})
                         : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return escaped;
}

}  // namespace

std::string junit_report(std::span<const CaseResult> results) {
  std::string cases;
  int64_t failures = 0;
  for (const auto& [name, problem] : results) {
    failures += problem.empty() ? 0 : 1;
    cases += fmt::format(
        "  <testcase classname=\"tosim\" name=\"{}\">{}</testcase>\n", attribute(name),
        problem.empty() ? "" : fmt::format("<failure message=\"{}\"/>", attribute(problem)));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"tosim check\" tests=\"{}\" "
      "failures=\"{}\">\n{}</testsuite>\n",
      results.size(), failures, cases);
}

}  // namespace tosim::cli
