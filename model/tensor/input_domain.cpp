#include "model/tensor/input_domain.h"

#include <algorithm>
#include <random>
#include <unordered_map>

#include "model/numeric/arithmetic.h"
#include "model/numeric/ranges.h"
#include "model/tensor/elements.h"

namespace tosim {
namespace {

// The standard fixes the output of its engines but not of its distributions, so none is used.
using Engine = std::mt19937_64;

Engine engine_for(const std::string& name, uint64_t seed) {
  std::vector<uint32_t> words = {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)};
  for (const unsigned char letter : name) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  return Engine(sequence);
}

/// Draws numbers below `count` without replacement: a shuffle that stores only what it has moved.
class Deck {
 public:
  explicit Deck(uint64_t count) : left_(count) {}

  bool empty() const { return left_ == 0; }
  uint64_t draw(Engine& engine) {
    const uint64_t place = engine() % left_;
    const uint64_t drawn = at(place);
    const uint64_t last = at(--left_);
    moved_[place] = last;
    return drawn;
  }

 private:
  uint64_t at(uint64_t place) const {
    const auto found = moved_.find(place);
    return found == moved_.end() ? place : found->second;
  }

  uint64_t left_;
  std::unordered_map<uint64_t, uint64_t> moved_;
};

Tensor draw_integers(const Tensor& declared, const InputDomain& domain, Engine& engine) {
  const auto bounded = [](double end) {
    return static_cast<int64_t>(std::clamp(end, -0x1p52, 0x1p52));
  };
  const int64_t low = bounded(domain.low);
  const uint64_t count = bounded(domain.high) - low + 1;
  const int64_t row = declared.shape.empty() ? 1 : declared.shape.back();
  Deck deck(count);
  return with_elements(declared, [&](int64_t index) {
    if (domain.distinct && (index % row == 0 || deck.empty())) deck = Deck(count);
    const uint64_t step = domain.distinct ? deck.draw(engine) : engine() % count;
    return Scalar{wrap_to(declared.type, low + static_cast<int64_t>(step))};
  });
}

}  // namespace

InputDomain usual_domain(Type type) {
  if (type == Type::fp8_ue8m0) return {0.25, 2};
  if (is_float(type)) return {-1, 1};
  if (type == Type::shape) return {1, 8};
  if (width_bits(type) > 16) return {-1000, 1000};
  return {static_cast<double>(lowest(type)), static_cast<double>(highest(type))};
}

Tensor draw_tensor(const Tensor& declared, const InputDomain& domain, uint64_t seed) {
  const InputDomain range = domain.low <= domain.high ? domain : usual_domain(declared.type);
  Engine engine = engine_for(declared.name, seed);
  if (!is_float(declared.type)) return draw_integers(declared, range, engine);
  return with_elements(declared, [&](int64_t /*index*/) {
    const double fraction = static_cast<double>(engine() >> 11) * 0x1p-53;
    return rounded(declared.type, range.low + (range.high - range.low) * fraction);
  });
}

}  // namespace tosim
