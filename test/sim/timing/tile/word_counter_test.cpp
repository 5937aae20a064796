#include "sim/timing/tile/word_counter.h"

#include <gtest/gtest.h>

namespace tosim {
namespace {

using Accesses = std::vector<float>;

struct WordCounterTest : testing::Test {
  Accesses accesses() {
    BankLoad load;
    words.count_into(load);
    return load.accesses;
  }

  WordCounter words{BankLayout({.banks = 4, .bank_width_bytes = 8, .skew = false})};
};

TEST_F(WordCounterTest, AWordThatSeveralRunsShareCountsOnce) {
  words.add_run(32, 8);  // Word 4.
  words.add_run(7, 2);   // Words 0 and 1.
  words.add_run(36, 8);  // Words 4 and 5.
  EXPECT_EQ(accesses(), (Accesses{2, 2, 0, 0}));
  words.add_run(32, 8);
  EXPECT_EQ(accesses(), (Accesses{1, 0, 0, 0})) << "the next operand starts afresh";
}

TEST_F(WordCounterTest, ElementsTouchOnlyTheWordsThatHoldThem) {
  words.add_elements(8, /*count=*/3, /*stride=*/32, /*bytes=*/1);
  EXPECT_EQ(accesses(), (Accesses{0, 3, 0, 0}));
  // Elements 1 to 3 of a 2 by 3 array lie at 16, 32 and 104.
  words.add_strided(0, {2, 3}, {104, 16}, {.begin = 1, .size = 3}, 4);
  EXPECT_EQ(accesses(), (Accesses{1, 1, 1, 0}));
}

TEST_F(WordCounterTest, RowsOfElementsMayRunBackwardsAndLeaveGaps) {
  // Three rows at 80, 48 and 16, of 12 bytes each, touch words 10 and 11, 6 and 7, and 2 and 3.
  words.add_rows(80, {.count = 3, .stride = -32}, {.count = 3, .stride = 4}, 4);
  EXPECT_EQ(accesses(), (Accesses{0, 0, 3, 3}));
  // Elements at 0 and 16, and at 8 and 24.
  words.add_rows(0, {.count = 2, .stride = 8}, {.count = 2, .stride = 16}, 1);
  EXPECT_EQ(accesses(), (Accesses{1, 1, 1, 1}));
}

}  // namespace
}  // namespace tosim
