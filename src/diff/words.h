#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Differences within text.
namespace ksched::diff {

enum class Side : std::uint8_t { Both, Expected, Actual };

// Words in a row, with single spaces between.
struct WordRun {
  Side side;
  std::vector<std::string> words;
};

std::vector<WordRun> wordDiff(std::string_view expected, std::string_view actual);

// As `diff -u`; empty if the texts are equal.
std::string unifiedDiff(std::string_view oldName, std::string_view oldText, std::string_view newName,
                        std::string_view newText);

}  // namespace ksched::diff
