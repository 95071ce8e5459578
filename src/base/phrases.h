#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ksched {

// "a, b, c and 5 more": at most `limit` names, so that the length does not grow with the cluster.
std::string someOf(const std::vector<std::string>& names, std::size_t limit = 3);
// The same, for the first few names of `total`.
std::string firstOf(const std::vector<std::string>& names, std::size_t total);

// "a, b and c".
std::string listed(const std::vector<std::string>& names);

// "; did you mean a or b?", or nothing if nearSpellings() found none.
std::string didYouMean(const std::vector<std::string>& near);

std::string capitalized(std::string text);
std::string uncapitalized(std::string text);

}  // namespace ksched
