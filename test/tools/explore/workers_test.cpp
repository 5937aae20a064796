#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <string>

#include "tools/driver/workers.h"

namespace tosim {
namespace {

TEST(Workers, ACrashCostsOnlyItsOwnJob) {
  std::map<int64_t, std::string> results;
  run_jobs(
      {5, 2, [](int64_t job) { return std::to_string(job == 2 ? raise(SIGKILL) : job); },
       [&](int64_t job, bool /*has_result*/, const std::string& text) { results[job] = text; }});
  EXPECT_EQ(results, (std::map<int64_t, std::string>{
                         {0, "0"}, {1, "1"}, {2, "crashed: Killed"}, {3, "3"}, {4, "4"}}));
}

}  // namespace

}  // namespace tosim
