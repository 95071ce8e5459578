#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ksched {

// A bitset of ids that grows as needed.
template <class IdType>
class IdSet {
 public:
  bool contains(IdType id) const {
    const std::size_t word = id.index() / 64;
    return word < words_.size() && (words_[word] & bit(id)) != 0;
  }
  void insert(IdType id) {
    const std::size_t word = id.index() / 64;
    if (word >= words_.size()) words_.resize(word + 1);
    words_[word] |= bit(id);
  }
  void erase(IdType id) {
    if (contains(id)) words_[id.index() / 64] &= ~bit(id);
  }
  void set(IdType id, bool present) { present ? insert(id) : erase(id); }

  IdSet& operator|=(const IdSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  IdSet& operator&=(const IdSet& other) {
    words_.resize(std::min(words_.size(), other.words_.size()));
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }
  IdSet& operator-=(const IdSet& other) {
    for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i) words_[i] &= ~other.words_[i];
    return *this;
  }

  std::size_t size() const {
    std::size_t count = 0;
    for (const std::uint64_t word : words_) count += static_cast<std::size_t>(std::popcount(word));
    return count;
  }
  bool empty() const {
    return std::all_of(words_.begin(), words_.end(), [](std::uint64_t word) { return word == 0; });
  }

  // In ascending order of id.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
        visit(IdType(64 * i + static_cast<std::size_t>(std::countr_zero(word))));
      }
    }
  }

 private:
  static std::uint64_t bit(IdType id) { return std::uint64_t{1} << (id.index() % 64); }

  std::vector<std::uint64_t> words_;
};

}  // namespace ksched
