// Files, YAML and other programs: what model/base takes from outside.
#include "model/base/files.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <string>

#include "model/base/limits.h"
#include "model/base/subprocess.h"
#include "model/base/temporary_folder.h"
#include "model/base/yaml.h"
#include "test/support/expect_failure.h"

namespace tosim {
namespace {

Bytes bytes_of(std::string_view text) {
  return Bytes(std::vector<uint8_t>(text.begin(), text.end()));
}

class Files : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::string path = folder.path_of("file");
};

TEST_F(Files, ASliceOutlivesItsOwnerAndTheFilesReplacement) {
  write_file(path, "abcdef");
  const Bytes slice = read_file(path).slice(2, 3);
  write_file(path, "");
  EXPECT_EQ(text_of(slice, path), "cde");
  EXPECT_TRUE(read_file(path).empty());
}

TEST_F(Files, TextLosesItsByteOrderMarkAndMustBeUtf8) {
  write_file(path, "\xef\xbb\xbftext");
  EXPECT_EQ(read_text_file(path), "text");
  write_file(path, "\xff\xfet");
  expect_failure(Failure::bad_input, {path, "UTF-16"}, [&] { read_text_file(path); });
}

TEST_F(Files, AFailureNamesThePathAndTheReason) {
  expect_failure(Failure::bad_input, {"cannot read", path}, [&] { read_file(path); });
  expect_failure(Failure::bad_input, {"its folder does not exist"},
                 [&] { write_file(path + "/inner", "x"); });
  make_folder(path + "/inner");
  expect_failure(Failure::bad_input, {"it is a folder"}, [&] { read_file(path + "/inner"); });
}

TEST_F(Files, OfSeveralEitherAllAreWrittenOrNone) {
  write_file(path, "old");
  const std::array files = {
      FileContent{.path = path, .parts = {bytes_of("ne"), bytes_of("w")}},
      FileContent{.path = folder.path_of("sub/other"), .parts = {bytes_of("x")}}};
  expect_failure(Failure::bad_input, {"sub/other"}, [&] { write_files(files); });
  EXPECT_EQ(read_text_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  make_folder(folder.path_of("sub"));
  write_files(files);
  EXPECT_EQ(read_text_file(path), "new");
  EXPECT_EQ(read_text_file(files[1].path), "x");
}

TEST_F(Files, ReplacingKeepsALinkAndThePermissions) {
  const std::string link = folder.path_of("link");
  write_file(path, "old");
  ASSERT_EQ(chmod(path.c_str(), 0640), 0);
  ASSERT_EQ(symlink(path.c_str(), link.c_str()), 0);
  write_file(link, "new");
  EXPECT_EQ(read_text_file(path), "new");
  struct stat status {};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_mode & 0777, 0640U);
}

TEST_F(Files, AProgramGivesItsExitCodeAndBothItsOutputs) {
  std::string output;
  EXPECT_EQ(run_program({"sh", "-c", "echo out; echo error >&2; exit 3"}, &output), 3);
  EXPECT_EQ(output, "out\nerror\n");
  EXPECT_EQ(run_program({path}), -1);
}

TEST(Yaml, KeepsOrderKeysAndLinesAndExpandsAliases) {
  const YamlNode root = parse_yaml("b: &pair [1, two]\n# remark\na:\n\tinner: *pair\rc:\n", "y");
  ASSERT_EQ(root.children.size(), 3U);
  EXPECT_EQ(root.children[0].key, "b");
  const YamlNode& inner = root.children[1].children.at(0);
  EXPECT_EQ(inner.key, "inner");
  EXPECT_EQ(inner.line, 4);
  EXPECT_TRUE(inner.kind == YamlNode::Kind::list);
  EXPECT_EQ(inner.children.at(1).text, "two");
  EXPECT_TRUE(root.children[2].kind == YamlNode::Kind::null);
}

void expect_bad_yaml(const std::string& text, std::string_view words) {
  expect_failure(Failure::bad_input, {words}, [&] { parse_yaml(text, "y"); });
}

TEST(Yaml, NamesTheLineAndTheCauseOfAMistake) {
  expect_bad_yaml("a: 1\nb: 2\na: 3\n", "y, line 3: 'a' is also on line 1");
  expect_bad_yaml("My title\na: 1\n", "y, line 1: 'My title' is not 'key: value'");
  expect_bad_yaml("a: 1\n---\nb: 2\n", "y, line 3: this starts a second YAML document");
  expect_bad_yaml("a: &self [*self]\n", "an alias is inside the value it names");
  expect_bad_yaml("a: [1\n", "not valid YAML");
}

TEST(Yaml, BoundsNestingAndWhatAliasesExpandTo) {
  const auto nested = [](int levels) {
    return std::string(levels, '[') + "1" + std::string(levels, ']');
  };
  EXPECT_NO_THROW(parse_yaml(nested(limits::kYamlNesting), "y"));
  expect_bad_yaml(nested(limits::kYamlNesting + 1), "nesting passes the limit");

  constexpr int64_t kValueBytes = 1 << 16;
  std::string text = "- &long " + std::string(kValueBytes, 'x') + "\n";
  for (int64_t copy = 0; copy < limits::kYamlBytes / kValueBytes; ++copy) text += "- *long\n";
  expect_bad_yaml(text, "with its aliases expanded");
}

}  // namespace
}  // namespace tosim
