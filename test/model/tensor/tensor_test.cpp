// Tensors from NumPy's arrays, from JSON, and drawn from a domain.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "model/numeric/arithmetic.h"
#include "model/tensor/input_domain.h"
#include "model/tensor/npy.h"
#include "model/tensor/tensor_file.h"
#include "test/support/expect_failure.h"

namespace tosim {
namespace {

using namespace std::string_literals;
using Numbers = std::vector<double>;

Bytes bytes_of(const std::string& text) {
  return Bytes(std::vector<uint8_t>(text.begin(), text.end()));
}

std::string string_of(const Bytes& bytes) { return {bytes.span().begin(), bytes.span().end()}; }

Tensor declare(Type type, const Shape& shape) {
  return {.name = "x", .type = type, .shape = shape};
}

Numbers numbers_of(const Tensor& tensor) {
  Numbers numbers;
  for (int64_t index = 0; index < tensor.count(); ++index)
    numbers.push_back(number_of(tensor.type, tensor.at(index)));
  return numbers;
}

Numbers read(const std::string& content, Type type, const Shape& shape, bool is_unsigned = false) {
  return numbers_of(parse_tensor(bytes_of(content), "f", declare(type, shape), is_unsigned));
}

void expect_refused(const std::string& content, Type type, const Shape& shape,
                    std::string_view words) {
  expect_failure(Failure::bad_input, {words}, [&] { read(content, type, shape); });
}

/// A file of format 2, which has four bytes for the length of its header.
std::string npy(const char* dtype, const char* shape, const std::string& data,
                const char* fortran_order = "False") {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}}}\n",
                                         dtype, fortran_order, shape);
  return "\x93NUMPY\2\0"s + static_cast<char>(header.size()) + "\0\0\0"s + header + data;
}

TEST(Npy, IsWrittenInFormatOneWithItsDataAligned) {
  const std::vector<Bytes> parts =
      encode_npy({.dtype = "<i2", .shape = {2}, .data = bytes_of("\1\0\xfe\xff"s)});
  // Ten bytes, a dictionary of 57 and a newline pass 64, so the data starts at 128.
  std::string header = "\x93NUMPY\1\0"s + char{128 - 10} + '\0' +
                       "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  header.resize(127, ' ');
  EXPECT_EQ(string_of(parts.at(0)), header + "\n");
  EXPECT_EQ(read(string_of(parts.at(0)) + string_of(parts.at(1)), Type::int16, {2}),
            (Numbers{1, -2}));
}

TEST(Npy, MayBeBigEndianOrColumnMajor) {
  EXPECT_EQ(read(npy(">i2", "(2,)", "\1\2\xff\xfe"), Type::int16, {2}), (Numbers{0x102, -2}));
  EXPECT_EQ(read(npy("|i1", "(2, 3)", "\1\2\3\4\5\6", "True"), Type::int8, {2, 3}),
            (Numbers{1, 3, 5, 2, 4, 6}));
}

TEST(Npy, IntegersOfAnyWidthMustFit) {
  EXPECT_EQ(read(npy("<i4", "()", "\x80\xff\xff\xff"), Type::int8, {1}), Numbers{-128});
  const std::string file = npy("<i4", "(2,)", "\0\0\0\0\xc8\0\0\0"s);
  expect_refused(file, Type::int8, {2}, "f: element [1] is 200, but 'x' is int8");
  EXPECT_EQ(read(file, Type::int8, {2}, /*is_unsigned=*/true), (Numbers{0, 200 - 256}));
}

TEST(Npy, RawBytesAreTheBitsOfATypeThatNumpyLacks) {
  EXPECT_EQ(read(npy("<V2", "(1,)", "\xc0\x3f"), Type::bf16, {1}), Numbers{1.5});
  expect_refused(npy("<V2", "(1,)", "ab"), Type::int16, {1}, "holds raw 2-byte values");
}

TEST(Npy, MistakesAreNamed) {
  const std::string file = npy("|i1", "(3,)", "abc");
  expect_refused(file, Type::int8, {3, 1}, "f has shape [3], but 'x' has shape [3, 1]");
  expect_refused(file + "d", Type::int8, {3}, "too long");
  expect_refused(file.substr(0, file.size() - 1), Type::int8, {3}, "take 3 bytes, and it has 2");
  expect_refused(file.substr(0, 20), Type::int8, {3}, "truncated within its header");
  expect_refused(npy("|i1", "(-3,)", ""), Type::int8, {3}, "no readable 'shape'");
  expect_refused(npy("<c8", "(3,)", ""), Type::int8, {3}, "the NumPy type '<c8'");
  expect_refused("", Type::int8, {3}, "f is empty");
  expect_refused("PK\3\4", Type::int8, {3}, "zip archive");
}

TEST(Arrays, TakeTheTypesThatEachReaderExpects) {
  const Tensor byte{.type = Type::int8, .data = bytes_of("\xfe")};
  EXPECT_EQ(to_array(byte).dtype, "|i1");
  EXPECT_EQ(to_array(byte).shape, Shape{});
  const Array widened = to_array(byte, ArrayStyle::reference_0_80);
  EXPECT_EQ(widened.shape, Shape{1});
  EXPECT_EQ(string_of(widened.data), "\xfe\xff\xff\xff");

  const Tensor half{.type = Type::bf16, .shape = {1}, .data = bytes_of("\xc0\x3f")};
  EXPECT_EQ(string_of(to_array(half).data), "\0\0\xc0\x3f"s);
  EXPECT_EQ(to_array(half, ArrayStyle::reference_1_0).dtype, "<V2");
}

TEST(JsonArrays, MayBeNestedOrFlat) {
  EXPECT_EQ(read(R"({"x": {"data": 9}, "data": [[1, 2], [3, -4]]})", Type::int8, {2, 2}),
            (Numbers{1, 2, 3, -4}));
  EXPECT_EQ(read(R"({"data": [true, false]})", Type::boolean, {2, 1}), (Numbers{1, 0}));
}

TEST(JsonArrays, RoundFloatsAndTakePythonsSpecialNumbers) {
  const Numbers numbers =
      read(R"({"note": "NaN \" NaN", "data": [2049, -Infinity, NaN]})", Type::fp16, {3});
  EXPECT_EQ(numbers[0], 2048);  // A tie, where fp16 has steps of 2.
  EXPECT_EQ(numbers[1], -INFINITY);
  EXPECT_TRUE(std::isnan(numbers[2]));
  // 56 is 0'0111'000: the exponent's bias, and no fraction.
  EXPECT_EQ(read(R"({"type": "uint8", "data": [56]})", Type::fp8_e4m3, {1}), Numbers{1});
}

TEST(JsonArrays, MistakesAreNamed) {
  for (const char* ragged :
       {R"({"data": [[1], [2, 3]]})", R"({"data": [1, [2]]})", R"({"data": [[1], 2]})"})
    expect_refused(ragged, Type::int8, {3}, "rows differ in length or depth");
  expect_refused(R"({"data": [0.5]})", Type::int8, {1}, "whole numbers from -128 to 127");
  expect_refused(R"({"data": [70000]})", Type::fp16, {1}, "which ends at 65504");
  expect_refused(R"({"data": [null]})", Type::int8, {1}, "null is not a number");
  expect_refused(R"({"values": [1]})", Type::int8, {1}, "has no \"data\"");
  expect_refused(R"({"data": [1)", Type::int8, {1}, "is not valid JSON");
}

TEST(InputDomains, IncludeBothEndsAndDefaultToTheTypesUsualRange) {
  const Numbers given =
      numbers_of(draw_tensor(declare(Type::int32, {200}), {.low = -1, .high = 2}, 0));
  EXPECT_EQ(std::set(given.begin(), given.end()), (std::set<double>{-1, 0, 1, 2}));
  const Numbers bytes = numbers_of(draw_tensor(declare(Type::int8, {5000}), {}, 0));
  EXPECT_EQ(std::set(bytes.begin(), bytes.end()).size(), 256U);
  const Numbers reals = numbers_of(draw_tensor(declare(Type::fp32, {2000}), {}, 0));
  EXPECT_NEAR(*std::min_element(reals.begin(), reals.end()), -0.99, 0.01);
  EXPECT_NEAR(*std::max_element(reals.begin(), reals.end()), 0.99, 0.01);
}

TEST(InputDomains, CanKeepEachRowFreeOfRepeats) {
  const Numbers numbers = numbers_of(
      draw_tensor(declare(Type::int32, {20, 5}), {.low = 0, .high = 6, .distinct = true}, 0));
  for (auto row = numbers.begin(); row != numbers.end(); row += 5)
    EXPECT_EQ(std::set(row, row + 5).size(), 5U);
}

TEST(InputDomains, DrawByTheSeedAndTheName) {
  const auto draw = [](const char* name, uint64_t seed) {
    return numbers_of(draw_tensor({.name = name, .shape = {32}}, {}, seed));
  };
  EXPECT_EQ(draw("a", 1), draw("a", 1));
  EXPECT_NE(draw("a", 1), draw("b", 1));
  EXPECT_NE(draw("a", 1), draw("a", 1 + (uint64_t{1} << 32)));
}

}  // namespace
}  // namespace tosim
