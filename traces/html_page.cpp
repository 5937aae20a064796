#include "traces/html_page.h"

#include <fmt/format.h>

namespace tosim {
namespace {

constexpr const char* kChartLibrary =
#include "chart_js.inc"
    ;
constexpr const char* kStyle =
#include "page_css.inc"
    ;
constexpr const char* kSharedScript =
#include "page_js.inc"
    ;

}  // namespace

std::string html_page(std::string_view body, std::string_view data, std::string_view script) {
  std::string safe_data;
  safe_data.reserve(data.size());
  for (const char letter : data) {
    if (letter == '<') {
      safe_data += "\\u003c";
    } else {
      safe_data += letter;
    }
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>tosim</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,"><style>{}</style></head>
<body><button id="theme" type="button"></button>
{}
<div id="explanation" role="tooltip" hidden></div>
<script id="data" type="application/json">{}</script>
<script>{}</script>
<script>{}{}</script>
</body></html>
)",
                     kStyle, body, safe_data, kChartLibrary, kSharedScript, script);
}

}  // namespace tosim
