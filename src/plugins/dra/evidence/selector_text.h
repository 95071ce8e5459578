#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugins/dra/search_plan.h"

// A selector as its author wrote it. These read the text and do not parse it: what they find is only suggested.
namespace ksched::plugins::dra {

// The same expression without its comments, and with one space for each run of blanks. Unchanged if we cannot read it.
std::string onOneLine(std::string_view expression);

// Whether the expression has `.ID`, `.?ID` or the quoted ID.
bool mentionsEntry(std::string_view expression, std::string_view id);

// A word of an expression, and what it probably should be.
struct Respelling {
  std::string typed;
  std::string meant;
  std::string expression;  // with the change
};

// For each quoted string that is none of the values but, whatever its case, a part of some.
std::vector<Respelling> respellStrings(std::string_view expression, const std::vector<std::string>& values);

// For a key that the expression looks up and the device lacks: a near name, or the domain that has the key.
std::vector<Respelling> respellKey(std::string_view expression, std::string_view key, const PoolDevice& device);

}  // namespace ksched::plugins::dra
