#include "base/phrases.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace ksched {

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
