#include "base/phrases.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "base/lists.h"
#include "base/text.h"

namespace ksched {
namespace {

// Levenshtein's distance, where swapping two neighbours is one step.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string withCommas(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t first = number < 0 ? 1 : 0;
  for (std::size_t at = digits.size(); at > first + 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string counted(std::int64_t number, std::string_view noun) {
  return concat(withCommas(number), ' ', noun, number == 1 ? "" : "s");
}

std::string someOf(const std::vector<std::string>& names, std::size_t limit) {
  const auto shown = static_cast<std::ptrdiff_t>(std::min(limit, names.size()));
  return firstOf({names.begin(), names.begin() + shown}, names.size());
}

std::string firstOf(const std::vector<std::string>& names, std::size_t total) {
  if (total <= names.size()) return join(names, ", ");
  return concat(join(names, ", "), " and ", withCommas(total - names.size()), " more");
}

std::string listed(const std::vector<std::string>& names) {
  if (names.size() < 2) return join(names, "");
  return concat(join(std::vector(names.begin(), names.end() - 1), ", "), " and ", names.back());
}

std::vector<std::string> nearSpellings(std::string_view typed, const std::vector<std::string>& candidates,
                                       std::size_t most) {
  const std::size_t allowed = std::clamp<std::size_t>(typed.size() / 3, 1, 3);
  const std::string lowerTyped = lowerCase(typed);
  std::vector<std::pair<std::size_t, std::string>> near;
  for (const std::string& candidate : candidates) {
    if (candidate == typed || candidate.size() > typed.size() + allowed || typed.size() > candidate.size() + allowed) {
      continue;
    }
    if (const std::size_t distance = editDistance(lowerTyped, lowerCase(candidate)); distance <= allowed) {
      near.emplace_back(distance, candidate);
    }
  }
  sortUnique(near);
  std::vector<std::string> best;
  for (std::size_t i = 0; i < near.size() && i < most; ++i) best.push_back(near[i].second);
  return best;
}

std::string didYouMean(const std::vector<std::string>& near) {
  return near.empty() ? "" : concat("; did you mean ", join(near, " or "), '?');
}

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string uncapitalized(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace ksched
