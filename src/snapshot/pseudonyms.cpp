#include "snapshot/pseudonyms.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <vector>

#include "base/text.h"

namespace ksched::snapshot {
namespace {

constexpr std::size_t kLongestShortNumber = 5;

bool isWordByte(unsigned char byte) { return std::isalnum(byte) != 0 || byte >= 0x80; }
bool isNumber(std::string_view word) { return word.find_first_not_of(kDigits) == std::string_view::npos; }

std::size_t wordLength(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), isWordByte) - text.begin());
}

// Of ".0.1.23" or "-0-1-23" at the start of `text`; 0 if it starts otherwise.
std::size_t addressTailLength(std::string_view text) {
  std::size_t length = 0;
  for (int octet = 0; octet < 3; ++octet) {
    if (length == text.size() || text[length] != text.front() || (text.front() != '.' && text.front() != '-')) return 0;
    const std::string_view word = text.substr(length + 1, wordLength(text.substr(length + 1)));
    if (word.empty() || word.size() > 3 || !isNumber(word)) return 0;
    length += 1 + word.size();
  }
  return length;
}

// Each word becomes what `replace` returns. The last three numbers of an IPv4 address are one word.
std::string replaceWords(std::string_view text, const std::function<std::string(std::string_view)>& replace) {
  std::string out;
  bool afterNumber = false;
  while (!text.empty()) {
    std::size_t length = afterNumber ? addressTailLength(text) : 0;
    if (length > 0 || !isWordByte(text.front())) {
      out += text.front();
      text.remove_prefix(1);
    }
    length = length > 0 ? length - 1 : wordLength(text);
    afterNumber = length > 0 && isNumber(text.substr(0, length));
    if (length > 0) out += replace(text.substr(0, length));
    text.remove_prefix(length);
  }
  return out;
}

// A short start for words that sort between the two, whatever follows it. An empty `high` is no bound.
std::string stemBetween(const std::string& low, const std::string& high) {
  for (std::size_t shared = 0; shared <= low.size(); ++shared) {
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      std::string stem = low.substr(0, shared) + letter;
      if (stem > low && (high.empty() || (stem < high && !high.starts_with(stem)))) return stem;
    }
  }
  return low + (high.starts_with(low + '0') ? "-x" : "0x");
}

}  // namespace

void Pseudonyms::keep(std::string_view text) {
  replaceWords(text, [&](std::string_view word) { return *kept_.emplace(word).first; });
}

std::string Pseudonyms::renameAllBut(std::string_view text, bool (*staysHere)(std::string_view word)) {
  return replaceWords(text, [&](std::string_view word) { return staysHere(word) ? std::string(word) : rename(word); });
}

std::string Pseudonyms::rename(std::string_view text) {
  return replaceWords(text, [&](std::string_view word) {
    const auto found = words_.find(word);
    return found != words_.end() ? found->second : words_.emplace(word, word).first->second;
  });
}

bool Pseudonyms::stays(std::string_view word) const {
  return isNumber(word) ? word.size() <= kLongestShortNumber : kept_.contains(word);
}

void Pseudonyms::assignNumbers() {
  constexpr std::int64_t kLeastLongNumber = 100'000;
  std::multimap<std::int64_t, std::string*> byValue;
  for (auto& [word, pseudonym] : words_) {
    if (const auto value = isNumber(word) ? parseInteger(word) : std::nullopt; value >= kLeastLongNumber) {
      byValue.emplace(*value, &pseudonym);
    }
  }
  std::int64_t next = kLeastLongNumber;
  for (const auto& [value, pseudonym] : byValue) *pseudonym = std::to_string(next++);
}

void Pseudonyms::assign() {
  std::string low;
  for (auto first = words_.begin(); first != words_.end();) {
    if (stays(first->first)) {
      low = (first++)->first;
      continue;
    }
    const auto last = std::find_if(first, words_.end(), [&](const auto& entry) { return stays(entry.first); });
    const std::string stem = stemBetween(low, last != words_.end() ? last->first : "");
    // Three digits at least, so that a pseudonym does not look like a real name such as n1.
    const std::size_t width = std::max<std::size_t>(3, std::to_string(std::distance(first, last)).size());
    for (std::size_t count = 1; first != last; ++first, ++count) {
      const std::string number = std::to_string(count);
      first->second = concat(stem, std::string(width - number.size(), '0'), number);
    }
  }
  if (ordersNumbers_) assignNumbers();
}

}  // namespace ksched::snapshot
