#pragma once

#include <string>
#include <string_view>

namespace tosim {

/// A page that needs no other file: `body`, Chart.js, what all reports share, and `script`, which
/// finds the JSON in `data`. No text in that can become markup. What they share is in page/, and
/// takes the ids `data`, `theme` and `explanation`. A body may open with a <style> of its own.
std::string html_page(std::string_view body, std::string_view data, std::string_view script);

}  // namespace tosim
