#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// English for messages: numbers, lists of names, and suggestions.
namespace ksched {

// "5,000".
std::string withCommas(std::int64_t number);
template <std::unsigned_integral Number>
std::string withCommas(Number number) {
  return withCommas(static_cast<std::int64_t>(number));
}

// "1 node", "5,000 nodes".
std::string counted(std::int64_t number, std::string_view noun);
template <std::unsigned_integral Number>
std::string counted(Number number, std::string_view noun) {
  return counted(static_cast<std::int64_t>(number), noun);
}

// "a, b, c and 5 more": at most `limit` names, so that the length does not grow with the cluster.
std::string someOf(const std::vector<std::string>& names, std::size_t limit = 3);
// The same, for the first few names of `total`.
std::string firstOf(const std::vector<std::string>& names, std::size_t total);

// "a, b and c".
std::string listed(const std::vector<std::string>& names);

// The candidates that `typed` may be a misspelling of, nearest first.
std::vector<std::string> nearSpellings(std::string_view typed, const std::vector<std::string>& candidates,
                                       std::size_t most = 3);

// "; did you mean a or b?", or nothing if nearSpellings() found none.
std::string didYouMean(const std::vector<std::string>& near);

std::string capitalized(std::string text);
std::string uncapitalized(std::string text);

// What ends the sentence: ".", or nothing after a question or a quoted sentence.
inline std::string_view fullStop(std::string_view sentence) {
  return sentence.ends_with('?') || sentence.ends_with(".\"") ? "" : ".";
}

}  // namespace ksched
