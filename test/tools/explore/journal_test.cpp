#include "tools/explore/journal.h"

#include <gtest/gtest.h>

#include "model/base/temporary_folder.h"

namespace tosim {
namespace {

TEST(Journal, StoredOnesOpenWithoutDamage) {
  EXPECT_EQ(Journal("test/samples/sweep-folder-v1").damaged_lines(), 0);

  const Journal journal("test/samples/sweep-folder-v2");
  EXPECT_EQ(journal.damaged_lines(), 0);
  const auto outcome = journal.find("004d943c3fdfa2faadc6e4b90f610661");
  ASSERT_NE(outcome, nullptr);
  EXPECT_EQ(outcome->figures.value().cycles, 872);  // As the sample's first line has it.
  EXPECT_EQ(outcome->critical_path.total_cycles(), 872);
}

TEST(Journal, OneRunReadsWhatAnotherAddsMeanwhile) {
  const TemporaryFolder folder;
  Journal reader(folder.path());
  Journal writer(folder.path());
  const Figures figures{.cycles = 3, .energy_pj = 0.1 + 0.2};
  writer.append("ran", {.figures = figures});
  reader.read_all_files();
  writer.append("refused", {.status = "two\nlines ,\"digest\":\""});
  writer.append_spent_seconds("search", 7);
  writer.append_spent_seconds("search", 5);
  reader.read_all_files();

  ASSERT_EQ(reader.outcome_count(), 2);
  EXPECT_EQ(reader.find("ran")->figures, figures);
  EXPECT_EQ(reader.find("refused")->status, "two\nlines ,\"digest\":\"");
  EXPECT_EQ(reader.spent_seconds("search"), 7);
}

}  // namespace
}  // namespace tosim
