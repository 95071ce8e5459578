#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "diff/compare.h"

// How the text of a comparison names what it compares.
namespace ksched::render {

// What the text needs besides the differences. Each function may answer with nothing.
struct DiffContext {
  std::string expectedName;
  std::string actualName;
  diff::View view = diff::View::Outcome;
  bool comparesWorlds = false;
  std::function<std::string(const diff::Entry&)> workloadOf;
  // Why an expected entry may be absent.
  std::function<std::string(const diff::Entry&)> whyAbsent;
  // "pool=web", if these nodes are all that have the label.
  std::function<std::string(const std::vector<std::string>& nodes)> labelOf;
};

// "pod" for the section "pods".
std::string_view nounOf(std::string_view section);

// "shop/web-0", or "400 pods of Deployment shop/web".
std::string nameEntries(const std::vector<const diff::Entry*>& entries, const DiffContext& context, bool wide);
// "a, b", or "3,100 nodes (all of pool=web)".
std::string nameKeys(const std::vector<std::string>& keys, const DiffContext& context, bool wide);

}  // namespace ksched::render
